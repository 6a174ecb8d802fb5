"""The simulator's peer: Blender Cycles on one thread, on a scene that bench_simulate exported.

Cycles gets the same triangles, camera and sun. It is spared the material layers (it reads one
picture, projected from the camera), bounced light, haze, the sensor and the labels."""

import json
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from timing import Cost, time_call

VERSION: str = bpy.app.version_string


@contextmanager
def _silence() -> Iterator[None]:
    """Blender logs each step to standard output."""
    sys.stdout.flush()
    saved = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


def _material(folder: Path, side_px: int) -> Any:  # noqa: ANN401
    pixels = np.ones((side_px, side_px, 4), np.float32)
    pixels[::-1, :, :3] = np.fromfile(folder / "albedo", np.float32).reshape(side_px, side_px, 3)
    material = bpy.data.materials.new("albedo")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    picture, diffuse = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeBsdfDiffuse")
    picture.image = bpy.data.images.new("albedo", side_px, side_px, float_buffer=True)
    picture.image.pixels.foreach_set(pixels.ravel())
    picture.interpolation = "Closest"
    links.new(nodes.new("ShaderNodeTexCoord").outputs["Window"], picture.inputs["Vector"])
    links.new(picture.outputs["Color"], diffuse.inputs["Color"])
    links.new(diffuse.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def _add_geometry(folder: Path, about: dict[str, Any]) -> None:
    material, meshes = _material(folder, about["side_px"]), []
    for model in range(about["models"]):
        points = np.fromfile(folder / f"{model}.points", np.float32).reshape(-1, 11)
        faces = np.fromfile(folder / f"{model}.faces", np.int32).reshape(-1, 5)[:, :3]
        mesh = bpy.data.meshes.new(str(model))
        mesh.from_pydata(points[:, :3].tolist(), [], faces.tolist())
        mesh.polygons.foreach_set("use_smooth", points[faces[:, 0], 3:6].any(axis=1))
        mesh.materials.append(material)
        meshes.append(mesh)
    for model, rows in about["placements"]:
        _place(meshes[model], Matrix([*rows, [0, 0, 0, 1]]))


def _place(data: object, pose: Matrix) -> None:
    placed = bpy.data.objects.new("placed", data)
    placed.matrix_world = pose
    bpy.context.scene.collection.objects.link(placed)
    if placed.type == "CAMERA":
        bpy.context.scene.camera = placed


def _add_camera_and_light(about: dict[str, Any]) -> None:
    camera = bpy.data.cameras.new("camera")
    camera.lens = camera.sensor_width * about["focal_px"] / about["side_px"]
    camera.clip_end = 1e5
    _place(camera, Matrix([*about["camera"], [0, 0, 0, 1]]) @ Matrix.Diagonal([1, -1, -1, 1]))
    sun = bpy.data.lights.new("sun", "SUN")
    sun.color, sun.energy, sun.angle = about["sun"], math.pi, 0
    _place(sun, Vector(about["to_sun"]).to_track_quat("Z", "Y").to_matrix().to_4x4())
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    world.cycles.sampling_method = "NONE"  # the least noise from an even sky
    world.node_tree.nodes["Background"].inputs["Color"].default_value = [*about["sky"], 1]


class Scene:
    def __init__(self, folder: Path) -> None:
        about = json.loads((folder / "scene.json").read_text())
        self.side_px: int = about["side_px"]
        self._output = folder / "cycles.exr"
        bpy.ops.wm.read_factory_settings(use_empty=True)
        _add_geometry(folder, about)
        _add_camera_and_light(about)
        render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
        render.engine = "CYCLES"
        render.resolution_x = render.resolution_y = self.side_px
        render.threads_mode, render.threads = "FIXED", 1
        render.use_persistent_data = True
        render.image_settings.file_format = "OPEN_EXR"
        cycles.use_denoising = cycles.use_adaptive_sampling = cycles.use_light_tree = False
        cycles.max_bounces = 0
        cycles.pixel_filter_type = "BOX"
        self.render(1)  # builds the trees, which are kept and not timed

    def render(self, samples: int, seed: int = 0) -> tuple[Cost, np.ndarray]:
        """The time, and linear RGB with the top row first."""
        bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
        with _silence():
            cost, _ = time_call(bpy.ops.render.render)
            bpy.data.images["Render Result"].save_render(str(self._output))
        image = bpy.data.images.load(str(self._output))
        pixels = np.array(image.pixels, np.float32).reshape(self.side_px, self.side_px, 4)
        bpy.data.images.remove(image)
        return cost, pixels[::-1, :, :3]
