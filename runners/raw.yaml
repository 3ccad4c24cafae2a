# yaml-language-server: $schema=../spec/runner.schema.json
kind: raw
description: The plain tool loop. Every message is sent again at every step.
# Any preset may also set:
# params: {temperature: 0}
# system: "{{system}} Be brief."
# tool_descriptions: {search: Search the manual by keywords.}
# search: {hits: 3}
# window: 128000
