spec: 1
name: end-states
version: 1.0.0
description: End states near the edges of the state scorer. Model-written.
license: CC0-1.0
synthetic: true
state: CREATE TABLE orders AS SELECT i AS id, 'open' AS status FROM range(1, 3) t(i)
tools:
- {use: execute_sql}
cases: cases.jsonl
