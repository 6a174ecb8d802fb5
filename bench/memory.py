"""Resident memory over a long flight."""

from programs import Programs

FRAMES = 10_000
SETTLED_FRAME = 1000  # by now every buffer has been touched
ALLOWED_GROWTH_KIB = 256


def run(programs: Programs) -> None:
    rows = programs.scan_in_library("fast", FRAMES)
    resident_kib = [row["resident_kib"] for row in rows]
    sites = sum(row["has_site"] for row in rows)
    print(f"\nResident memory, renderer included, over {FRAMES} frames ({sites:.0f} with a site):")
    marks = (1, 100, SETTLED_FRAME, FRAMES // 2, FRAMES)
    print("  " + ", ".join(f"frame {n}: {resident_kib[n - 1] / 1024:.2f} MiB" for n in marks))
    growth_kib = max(resident_kib[SETTLED_FRAME:]) - resident_kib[SETTLED_FRAME - 1]
    verdict = "met" if growth_kib <= ALLOWED_GROWTH_KIB else "MISSED"
    print(f"  growth after frame {SETTLED_FRAME}: {growth_kib:.0f} KiB, goal flat: {verdict}")
