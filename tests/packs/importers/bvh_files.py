"""Writes small BVH files of a person who faces +z with +y up, and whose left is +x."""

from dataclasses import dataclass, field

AXES = "XYZ"


@dataclass
class Joint:
    role: str
    offset: tuple
    children: list = field(default_factory=list)


def chain(*links, ends=()):
    """Joints one under the other. A link with no role is an end site."""
    (role, offset), *rest = links
    return Joint(role, offset, [chain(*rest, ends=ends)] if rest else list(ends))


def person(*, collarbone=18, twist=False, hands=True, tail=False, reference=False):
    """Arms hang down. The collarbone is nearly as long as a forearm, or absent if 0."""

    def arm(side, x):
        collar = [(f"collar{side}", (0, 0, 0))] if collarbone else []
        upper = (
            [(f"twist{side}", (0, -14, 0)), (f"elbow{side}", (0, -14, 0))]
            if twist
            else [(f"elbow{side}", (0, -28, 0))]
        )
        end = [(f"wrist{side}", (0, -22, 0)), ("", (0, -9, 0))] if hands else [("", (0, -22, 0))]
        return chain(*collar, (f"shoulder{side}", (x * (collarbone or 16), 0, 0)), *upper, *end)

    def leg(side, x):
        return chain(
            (f"hip{side}", (9 * x, 0, 0)),
            (f"knee{side}", (0, -43, 0)),
            (f"ankle{side}", (0, -42, 0)),
            ("", (0, -5, 14)),
        )

    head = chain(("neck", (0, 5, 0)), ("head", (0, 8, 0)), ("", (0, 16, 0)))
    spine = chain(("waist", (0, 22, 0)), ("chest", (0, 26, 0)), ends=[arm("L", 1), head, arm("R", -1)])
    extras = [chain(("tail", (0, 0, -10)), ("tail2", (0, 0, -45)), ("", (0, 0, -40)))] if tail else []
    hips = Joint("pelvis", (0, 90 if reference else 0, 0), [leg("R", -1), spine, *extras, leg("L", 1)])
    return Joint("floor", (0, 0, 0), [hips]) if reference else hips


def bvh(skeleton, frames, *, frame_time=1 / 30, order="ZXY", axes=(0, 1, 2), names=None):
    """Each frame holds the root's "at", and for some roles degrees about the person's x, y and z.

    `axes` says which of the person's axes each of the file's is: (2, 0, 1) has z up.
    """
    lines, roles = ["HIERARCHY"], []

    def write(joint, root=False):
        name = (names or {}).get(joint.role, joint.role)
        lines.extend([f"{'ROOT' if root else 'JOINT'} {name}" if joint.role else "End Site", "{"])
        lines.append("OFFSET " + " ".join(str(joint.offset[axis]) for axis in axes))
        if joint.role:
            channels = [f"{axis}position" for axis in AXES] * root + [f"{axis}rotation" for axis in order]
            lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
            roles.append(joint.role)
        for child in joint.children:
            write(child)
        lines.append("}")

    write(skeleton, root=True)
    lines += ["MOTION", f"Frames: {len(frames)}", f"Frame Time: {frame_time:.7f}"]
    for frame in frames:
        numbers = [frame.get("at", (0, 90, 0))[axis] for axis in axes]
        numbers += [frame.get(role, (0, 0, 0))[axes[AXES.index(axis)]] for role in roles for axis in order]
        lines.append(" ".join(f"{number:.4f}" for number in numbers))
    return "\n".join(lines).encode() + b"\n"


def punch(count=31):
    """Steps 50 units forward while the right arm rises to level, the elbow bends and the left knee lifts."""
    return [
        {
            "at": (0, 90, 50 * share),
            "shoulderR": (-90 * share, 0, 0),
            "elbowR": (-40 * share, 0, 0),
            "wristR": (-10 * share, 0, 0),
            "hipL": (-60 * share, 0, 0),
            "kneeL": (80 * share, 0, 0),
        }
        for share in (n / (count - 1) for n in range(count))
    ]
