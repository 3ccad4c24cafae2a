spec: 1
name: answers
version: 1.0.0
description: Answers, calls and files near the edges of the scorers. Model-written.
license: CC0-1.0
synthetic: true
data:
- {path: data/x}
- {path: data/orders.csv}
tools:
- {use: search, corpus: data/x}
- {use: read_file}
- {use: write_file}
- {use: ask_user}
- name: lookup
  description: The lookup tool.
  parameters:
    type: object
    properties:
      id: {type: integer}
  returns: shipped
- name: archive
  description: The archive tool.
  parameters:
    type: object
    properties: {}
  returns: shipped
- name: erase
  description: The erase tool.
  parameters:
    type: object
    properties: {}
  returns: shipped
  permission: deny
- name: send
  description: The send tool.
  parameters:
    type: object
    properties:
      body: {type: string}
  returns: shipped
- name: put
  description: The put tool.
  parameters:
    type: object
    properties:
      value: {}
  returns: shipped
- name: remove
  description: The remove tool.
  parameters:
    type: object
    properties:
      forever: {type: boolean, default: true}
  returns: shipped
cases: cases.jsonl
