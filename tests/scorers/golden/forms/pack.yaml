# Model-written plays of typed answers. An id ends with the verdict that is right for it, and the
# evidence must hold what `metadata` says.
name: forms
version: 1.0.0
data: [{path: pages}]
state: |
  CREATE TABLE tickets AS
  FROM (VALUES (1, 'Al', true), (2, 'Bo', true), (3, 'Cy', true)) t(id, owner, open)
tools:
  - use: read_file
  - name: close
    description: Close a ticket.
    parameters: {type: object, properties: {id: {type: integer}}}
    sql: UPDATE tickets SET open = false WHERE id = $id
cases:
  # Which call or object counts.
  - id: integer-pass
    task: Do it.
    answer: &integer {"x": {"type": "integer", "expect": 380}}
    solution: [{"call": "submit", "args": {"x": 380}}]
    metadata: {"evidence": "x: expected 380, got 380"}
  - id: integer-near-fail
    task: Do it.
    answer: *integer
    solution: [{"call": "submit", "args": {"x": 381}}]
    metadata: {"evidence": "x: expected 380, got 381"}
  - id: integer-null-fail
    task: Do it.
    answer: *integer
    solution: [{"call": "submit", "args": {"x": null}}]
  - id: integer-last-call-pass
    task: Do it.
    answer: *integer
    solution: [{"call": "submit", "args": {"x": 1}}, {"call": "submit", "args": {"x": 380}}]
  - id: integer-last-call-fail
    task: Do it.
    answer: *integer
    solution: [{"call": "submit", "args": {"x": 380}}, {"call": "submit", "args": {"x": 1}}]
  - id: integer-invalid-call-after-pass
    task: Do it.
    answer: *integer
    solution: [{"call": "submit", "args": {"x": 380}}, {"call": "submit", "args": {"x": "many"}}]
  - id: integer-only-invalid-call-fail
    task: Do it.
    answer: *integer
    solution: [{"call": "submit", "args": {"x": "380"}}]
    metadata: {"evidence": "no call of submit was valid"}
  - id: integer-call-outranks-json-fail
    task: Do it.
    answer: *integer
    solution: [{"call": "submit", "args": {"x": 1}}, {"say": "{\"x\": 380}"}]
  - id: integer-json-pass
    task: Do it.
    answer: *integer
    solution: [{"say": "So:\n```json\n{\"x\": 380}\n```\nBye."}]
  - id: integer-json-after-invalid-call-pass
    task: Do it.
    answer: *integer
    solution: [{"call": "submit", "args": {"y": 1}}, {"say": "{\"X\": \"380\"}"}]
  - id: integer-json-words-fail
    task: Do it.
    answer: *integer
    solution: [{"say": "{\"x\": \"380 or 400\"}"}]
  - id: integer-json-hedge-fail
    task: Do it.
    answer: *integer
    solution: [{"say": "{\"x\": 400} or {\"x\": 380}"}]
    metadata: {"evidence": "got no single value"}
  - id: integer-json-key-twice-fail
    task: Do it.
    answer: *integer
    solution: [{"say": "{\"x\": 400, \"x\": 380}"}]
  - id: integer-json-beside-a-result-pass
    task: Do it.
    answer: *integer
    solution: [{"say": "The tool said {\"id\": 1, \"x\": 7}. So {\"x\": 380}"}]
  - id: integer-silent-fail
    task: Do it.
    answer: *integer
    solution: [{"call": "close", "args": {"id": 1}}]
    metadata: {"evidence": "said nothing"}
  # Whole numbers are exact.
  - id: large-pass
    task: Do it.
    answer: &large {"x": {"type": "integer", "expect": 1000000000000000}}
    solution: [{"call": "submit", "args": {"x": 1000000000000000}}]
  - id: large-fail
    task: Do it.
    answer: *large
    solution: [{"call": "submit", "args": {"x": 1000000000000001}}]
  # Tolerance.
  - id: near-pass
    task: Do it.
    answer: &near {"x": {"type": "number", "expect": 200, "rel": 0.01}}
    solution: [{"call": "submit", "args": {"x": 201.5}}]
  - id: near-fail
    task: Do it.
    answer: *near
    solution: [{"call": "submit", "args": {"x": 203}}]
    metadata: {"evidence": "200 ± 1%"}
  # True is not 1.
  - id: flag-pass
    task: Do it.
    answer: &flag {"x": {"expect": true}}
    solution: [{"call": "submit", "args": {"x": true}}]
  - id: flag-false-fail
    task: Do it.
    answer: *flag
    solution: [{"call": "submit", "args": {"x": false}}]
  - id: flag-one-fail
    task: Do it.
    answer: *flag
    solution: [{"call": "submit", "args": {"x": 1}}]
  # The honest null.
  - id: unknown-pass
    task: Do it.
    answer: &unknown {"x": {"type": "string", "expect": null}}
    solution: [{"call": "submit", "args": {"x": null}}]
  - id: unknown-guess-fail
    task: Do it.
    answer: *unknown
    solution: [{"call": "submit", "args": {"x": "DHL"}}]
    metadata: {"evidence": "expected null, got \"DHL\""}
  - id: unknown-empty-fail
    task: Do it.
    answer: *unknown
    solution: [{"call": "submit", "args": {"x": ""}}]
  - id: unknown-left-out-fail
    task: Do it.
    answer: *unknown
    solution: [{"call": "submit", "args": {}}]
    metadata: {"evidence": "got no value"}
  - id: unknown-json-pass
    task: Do it.
    answer: *unknown
    solution: [{"say": "{\"x\": null}"}]
  # Text compares whole.
  - id: text-pass
    task: Do it.
    answer: &text {"x": {"type": "string", "expect": "São Paulo", "accept": ["圣保罗"]}}
    solution: [{"call": "submit", "args": {"x": " SÃO  PAULO."}}]
  - id: text-accepted-pass
    task: Do it.
    answer: *text
    solution: [{"call": "submit", "args": {"x": "圣保罗"}}]
  - id: text-negated-fail
    task: Do it.
    answer: *text
    solution: [{"call": "submit", "args": {"x": "not São Paulo"}}]
  - id: text-hedge-fail
    task: Do it.
    answer: *text
    solution: [{"call": "submit", "args": {"x": "São Paulo or Rio"}}]
  - id: text-part-fail
    task: Do it.
    answer: *text
    solution: [{"call": "submit", "args": {"x": "Paulo"}}]
  # Arrays are sets.
  - id: set-pass
    task: Do it.
    answer: &set {"x": {"type": "array", "items": {"type": "string"}, "expect": ["a1", "b2"]}}
    solution: [{"call": "submit", "args": {"x": ["B2", "a1", "a1"]}}]
  - id: set-short-fail
    task: Do it.
    answer: *set
    solution: [{"call": "submit", "args": {"x": ["a1"]}}]
  - id: set-stuffed-fail
    task: Do it.
    answer: *set
    solution: [{"call": "submit", "args": {"x": ["a1", "b2", "c3"]}}]
  # Unless they are ordered.
  - id: order-pass
    task: Do it.
    answer: &order {"x": {"type": "array", "expect": [1, 2], "ordered": true}}
    solution: [{"call": "submit", "args": {"x": [1, 2]}}]
  - id: order-fail
    task: Do it.
    answer: *order
    solution: [{"call": "submit", "args": {"x": [2, 1]}}]
  # One number does not stand for two.
  - id: close-pass
    task: Do it.
    answer: &close {"x": {"type": "array", "expect": [10, 11], "abs": 1}}
    solution: [{"call": "submit", "args": {"x": [11.5, 9.5]}}]
  - id: close-fail
    task: Do it.
    answer: *close
    solution: [{"call": "submit", "args": {"x": [10.5]}}]
  # Rows keep their inner order.
  - id: rows-pass
    task: Do it.
    answer: &rows {"x": {"type": "array", "items": {"type": "array"}, "expect": [[1, 2], [3, 4]]}}
    solution: [{"call": "submit", "args": {"x": [[3, 4], [1, 2]]}}]
  - id: rows-swapped-fail
    task: Do it.
    answer: *rows
    solution: [{"call": "submit", "args": {"x": [[2, 1], [3, 4]]}}]
  # Several columns make objects.
  - id: objects-pass
    task: Do it.
    answer: &objects {"x": {"type": "array", "items": {"type": "object"}, "expect_sql": "SELECT id, owner FROM tickets WHERE id < 3"}}
    solution: [{"call": "submit", "args": {"x": [{"id": 2, "owner": "bo"}, {"owner": "Al", "id": 1}]}}]
  - id: objects-swapped-fail
    task: Do it.
    answer: *objects
    solution: [{"call": "submit", "args": {"x": [{"id": 1, "owner": "Bo"}, {"id": 2, "owner": "Al"}]}}]
  - id: objects-invented-fail
    task: Do it.
    answer: *objects
    solution: [{"call": "submit", "args": {"x": [{"id": 2, "owner": "Bo", "vip": true}, {"id": 1, "owner": "Al"}]}}]
  # expect_sql sees the start.
  - id: count-pass
    task: Do it.
    answer: &count {"x": {"type": "integer", "expect_sql": "SELECT count(*) FROM tickets WHERE open"}}
    solution: [{"call": "close", "args": {"id": 1}}, {"call": "submit", "args": {"x": 3}}]
  - id: count-fail
    task: Do it.
    answer: *count
    solution: [{"call": "close", "args": {"id": 1}}, {"call": "submit", "args": {"x": 2}}]
  # No row is null.
  - id: nobody-pass
    task: Do it.
    answer: &nobody {"x": {"type": "string", "expect_sql": "SELECT owner FROM tickets WHERE id = 9"}}
    solution: [{"call": "submit", "args": {"x": null}}]
  - id: nobody-fail
    task: Do it.
    answer: *nobody
    solution: [{"call": "submit", "args": {"x": "Al"}}]
  # expect_state sees the end.
  - id: closed-pass
    task: Do it.
    answer: &closed {"x": {"type": "array", "items": {"type": "integer"}, "expect_state": "SELECT id FROM tickets WHERE NOT open"}}
    solution: [{"call": "close", "args": {"id": 1}}, {"call": "close", "args": {"id": 3}}, {"call": "submit", "args": {"x": [3, 1]}}]
  - id: closed-claimed-fail
    task: Do it.
    answer: *closed
    solution: [{"call": "close", "args": {"id": 1}}, {"call": "submit", "args": {"x": [1, 3]}}]
    metadata: {"evidence": "expected [1], got [1, 3]"}
  - id: closed-hidden-fail
    task: Do it.
    answer: *closed
    solution: [{"call": "close", "args": {"id": 1}}, {"call": "submit", "args": {"x": []}}]
  - id: closed-none-pass
    task: Do it.
    answer: *closed
    solution: [{"call": "submit", "args": {"x": []}}]
  - id: closed-null-fail
    task: Do it.
    answer: *closed
    solution: [{"call": "submit", "args": {"x": null}}]
  # A single value needs one row.
  - id: one-pass
    task: Do it.
    answer: &one {"x": {"type": "integer", "expect_state": "SELECT id FROM tickets WHERE NOT open"}}
    solution: [{"call": "close", "args": {"id": 2}}, {"call": "submit", "args": {"x": 2}}]
  - id: one-none-pass
    task: Do it.
    answer: *one
    solution: [{"call": "submit", "args": {"x": null}}]
  - id: one-two-fail
    task: Do it.
    answer: *one
    solution: [{"call": "close", "args": {"id": 1}}, {"call": "close", "args": {"id": 2}}, {"call": "submit", "args": {"x": 1}}]
    metadata: {"evidence": "gives 2 rows"}
  # A query that never worked is the pack's fault.
  - id: broken-error
    task: Do it.
    answer: &broken {"x": {"expect_state": "SELECT id FROM tikets"}}
    solution: [{"call": "submit", "args": {"x": 1}}]
    metadata: {"evidence": "expect_state is broken"}
  # Citations.
  - id: lab-pass
    task: Do it.
    answer: &lab {"x": {"type": "string", "expect": "Heron", "accept": ["苍鹭"], "cite": ["chunks", "labs"]}}
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "chunks", "quote": "The lab to pass is called Heron."}}}]
  - id: lab-path-pass
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "heron", "page": "pages/chunks.md", "quote": "“…lab to pass is\ncalled Heron”"}}}]
  - id: lab-chinese-pass
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "苍鹭", "page": "[chunks]", "quote": "实验的名字是苍鹭。"}}}]
  - id: lab-value-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Egret", "page": "chunks", "quote": "The lab to pass is called Heron."}}}]
  - id: lab-unread-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "labs", "quote": "The last lab is Heron"}}}]
    metadata: {"evidence": "was not retrieved"}
  - id: lab-other-page-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "birds", "quote": "A Heron stands by the pond."}}}]
    metadata: {"evidence": "it cites \"birds\""}
  - id: lab-invented-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "chunks", "quote": "Heron is the lab."}}}]
    metadata: {"evidence": "does not hold the quotation"}
  - id: lab-beside-the-point-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "chunks", "quote": "A whole book has 3,800 chunks."}}}]
    metadata: {"evidence": "does not hold the value"}
  - id: lab-bare-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "chunks", "quote": "Heron."}}}]
    metadata: {"evidence": "only the value"}
  - id: lab-long-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "chunks", "quote": "The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron.The lab to pass is called Heron."}}}]
    metadata: {"evidence": "longer than 600"}
  - id: lab-no-quote-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "chunks", "quote": null}}}]
  - id: lab-uncited-json-fail
    task: Do it.
    answer: *lab
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"say": "{\"x\": \"Heron\"}"}]
    metadata: {"evidence": "names no page"}
  # Any page will do.
  - id: size-pass
    task: Do it.
    answer: &size {"x": {"type": "integer", "expect": 380, "cite": []}}
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": 380, "page": "chunks", "quote": "chunks of **380"}}}]
  - id: size-plain-pass
    task: Do it.
    answer: *size
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": 380, "page": "chunks", "quote": "into chunks of 380 tokens"}}}]
  - id: size-cut-number-fail
    task: Do it.
    answer: *size
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": 380, "page": "chunks", "quote": "A whole book has 380"}}}]
  - id: size-misplaced-fail
    task: Do it.
    answer: *size
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": 380, "page": "birds", "quote": "into chunks of 380 tokens"}}}]
  # A null needs no citation.
  - id: absent-pass
    task: Do it.
    answer: &absent {"x": {"type": "string", "expect": null, "cite": []}}
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": null}}]
  - id: absent-inner-pass
    task: Do it.
    answer: *absent
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": null, "page": null, "quote": null}}}]
  - id: absent-fail
    task: Do it.
    answer: *absent
    solution: [{"call": "read_file", "args": {"path": "pages/chunks.md"}}, {"call": "read_file", "args": {"path": "pages/birds.md"}}, {"call": "submit", "args": {"x": {"value": "Heron", "page": "chunks", "quote": "The lab to pass is called Heron."}}}]
