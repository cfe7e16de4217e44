"""Installing an example plugin, from a wheel, without pip."""

import zipfile

from hatchling.builders.wheel import WheelBuilder


def install(project, site):
    (wheel,) = WheelBuilder(str(project)).build(directory=str(site), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    return site
