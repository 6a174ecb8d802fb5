"""Roll, pitch and yaw as a matrix, apart from Alight's own."""

import numpy as np


def turn(axis, angle_deg):
    c, s = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    i, j = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[[i, i, j, j], [i, j, i, j]] = c, -s, s, c
    return matrix


def ned_from_body(roll_deg, pitch_deg, yaw_deg):
    return turn(2, yaw_deg) @ turn(1, pitch_deg) @ turn(0, roll_deg)
