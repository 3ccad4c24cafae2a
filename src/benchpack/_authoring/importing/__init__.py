"""Makes a pack from a file of cases."""

from benchpack._authoring.importing.importer import Imported, import_file

__all__ = ["Imported", "import_file"]
