"""Importing a pack's Python, so that two packs in one process may both have a helpers.py.

A folder's files become the submodules of a package of its own, and within them `import helpers`
means that folder's file, whenever the statement runs.
"""

import builtins
import importlib
import sys
import threading
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_numbers = count()
_packages: dict[tuple[Path, Path], "_Package"] = {}
_lock = threading.RLock()


def import_from_pack(file: Path, pack_folder: Path) -> ModuleType:
    """It is imported once, and again after any of the pack's imported files was edited."""
    key = file.parent, pack_folder
    with _lock:
        if key not in _packages or _packages[key].was_edited():
            _packages[key] = _Package(list(dict.fromkeys(key)))
        package = _packages[key]
    return package.import_file(file)


class _Package:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.name = f"_benchpack_pack_{next(_numbers)}"
        self.builtins = vars(builtins) | {"__import__": self._import}
        self.stamps: dict[Path, tuple[int, int] | None] = {}
        self._folders = [str(folder) for folder in folders]
        self._targets: dict[str, Path] = {}
        self._is_own: dict[str, bool] = {}
        spec = ModuleSpec(self.name, None, is_package=True)
        spec.submodule_search_locations = self._folders
        sys.modules[self.name] = module_from_spec(spec)
        sys.meta_path.insert(0, self)
        importlib.invalidate_caches()
        if self._folders[0] not in sys.path:  # for importlib.import_module, which we do not see
            sys.path.append(self._folders[0])

    def was_edited(self) -> bool:
        return any(_stamp(file) != stamp for file, stamp in list(self.stamps.items()))

    def import_file(self, file: Path) -> ModuleType:
        name = f"{self.name}.{file.stem.replace('.', '_')}"
        self._targets[name] = file
        return importlib.import_module(name)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] != self.name:
            return None
        if file := self._targets.get(name):
            spec: ModuleSpec | None = ModuleSpec(name, None, origin=str(file))
        else:
            spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and spec.origin.endswith(".py"):
            spec.loader, spec.has_location = _Loader(name, spec.origin, self), True
        return spec

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._owns(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.name}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.name}.{top}"]

    def _owns(self, name: str) -> bool:
        """The standard library and installed packages come first."""
        if name not in self._is_own:
            installed = [path for path in sys.path if path.endswith("-packages")]
            is_taken = name in sys.stdlib_module_names or PathFinder.find_spec(name, installed)
            self._is_own[name] = not is_taken and any(
                Path(folder, f"{name}.py").is_file() or any(Path(folder, name).rglob("*.py"))
                for folder in self._folders
            )
        return self._is_own[name]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, package: _Package) -> None:
        super().__init__(name, path)
        self._package = package

    def get_code(self, fullname: str) -> CodeType:
        """Cached bytecode would miss an edit made within the same second."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        self._package.stamps[Path(self.path)] = _stamp(Path(self.path))
        vars(module)["__builtins__"] = self._package.builtins
        super().exec_module(module)


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
