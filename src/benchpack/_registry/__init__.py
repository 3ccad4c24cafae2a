"""Finding, fetching and storing published packs, each checked against its digest."""

from benchpack._registry.locating import Located, locate
from benchpack._registry.pack_files import digest_of, list_files, pack_paths

__all__ = ["Located", "digest_of", "list_files", "locate", "pack_paths"]
