# An absolute import, so that PyInstaller can take this file as its script.
from ecs_aircraft_demo.cli import main  # type: ignore[import-not-found, import-untyped, unused-ignore]

raise SystemExit(main())
