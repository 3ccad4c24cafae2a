"""Finding, fetching and storing published packs, each checked against its digest."""

from benchpack._registry.listing import digest_of, list_files, pack_paths
from benchpack._registry.locating import Located, locate

__all__ = ["Located", "digest_of", "list_files", "locate", "pack_paths"]
