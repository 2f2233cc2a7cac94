"""What PyInstaller cannot see from the library's import statements: its data files and late imports."""

from PyInstaller.utils import hooks  # type: ignore[import-not-found, import-untyped, unused-ignore]

datas = hooks.collect_data_files("ecs_aircraft")
# The pytest plugin would bring all of pytest into the game.
hiddenimports = hooks.collect_submodules("ecs_aircraft", filter=lambda name: "pytest" not in name)
