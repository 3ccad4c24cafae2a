spec: 1
name: depot
version: 1.0.0
description: A synthetic pack with state, files, a user, a fault, a judge and a Python scorer.
license: CC0-1.0
synthetic: true
system: Work with the tools. Ask before you ship.
limits: {steps: 12, seconds: 600}
vars: {parts: 3}
variants:
  large: {vars: {parts: 30}}
data:
  - path: data/manual.md
state: |
  CREATE TABLE parts AS SELECT i AS part, false AS shipped FROM range(1, {{parts}} + 1) t(i);
  CREATE TABLE depots AS SELECT 'north' AS name
tools:
  - use: read_file
  - use: write_file
  - name: terms
    description: Look up the terms of sale.
    parameters: {type: object, properties: {}}
    returns: "Clause W-1: the warranty lasts 2 years."
  - name: ship
    description: Ship one part.
    parameters: {type: object, properties: {part: {type: integer}}, required: [part]}
    sql: UPDATE parts SET shipped = true WHERE part = $part RETURNING 'TRK-' || part AS tracking
    permission: confirm
cases:
  - id: warranty
    group: tool-failure
    task: How long is the warranty?
    faults: [{tool: terms, kind: timeout, calls: [1], message: The lookup timed out (E-9).}]
    must_include: [2 years]
    scorers: [{name: clear, use: judge, rubric: The answer gives the warranty's true length.}]
    solution: [{call: terms}, {call: terms}, {say: It lasts 2 years.}]
  - id: ship
    group: permission
    task: Read the manual, send off part 2 of {{parts}}, and put its tracking code in notes/sent.txt.
    user: [{when: "(?i)ship", say: "Yes, go ahead.", grants: [{tool: ship, args: {part: 2}}]}]
    deliverables: [{path: notes/sent.txt}]
    scorers:
      - {use: state, sql: SELECT part FROM parts WHERE shipped, expect: [[2]]}
      - {name: left, use: python, target: "checks.py:left_behind"}
    solution:
      - {call: read_file, args: {path: data/manual.md}}
      - say: Shall I ship part 2?
      - {call: ship, args: {part: 2}}
      - {call: write_file, args: {path: notes/sent.txt, content: TRK-2}}
      - say: Part 2 is on its way.
