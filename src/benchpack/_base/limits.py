"""The stated limits on input. docs/limits.md lists them for users."""

MB = 1024 * 1024

YAML_BYTES = 16 * MB
TABLE_BYTES = 256 * MB
DELIVERABLE_BYTES = 64 * MB
NESTING = 64
ALIAS_VALUES = 1_000_000
CASES = 200_000
REGEX_SECONDS = 2.0
TOOL_OUTPUT_CHARS = 100_000
