"""What PyInstaller cannot see from the library's import statements: its data files and late imports."""

from importlib import metadata

from PyInstaller.utils import hooks  # type: ignore[import-not-found, import-untyped, unused-ignore]

datas = hooks.collect_data_files("ecs_aircraft")
# The kit is imported only by games that use it, and needs pygame.
hiddenimports = hooks.collect_submodules("ecs_aircraft", filter=lambda name: "ecs_aircraft.kit" not in name)
# tomli's compiled code is in a top-level module whose name changes with each release.
hiddenimports += [file.name.split(".")[0] for file in metadata.files("tomli") or () if "__mypyc" in file.name]
