description: >-
  The answer cites the expected pages, cites only pages that were retrieved, and is no paste of them.

parameters:
  expect:
    description: Ids of pages that must be cited. An item may be a list of alternatives.
  scope:
    description: Read the final answer, or the whole conversation.

parts:
  - {name: cited, use: citations, corpus: course, expect: "${expect}", scope: "${scope}", weight: 8}
  - {name: not-pasted, use: regex, absent: true, pattern: 'Lantern course notes \|'}
  - {name: at-most-600-words, use: regex, absent: true, pattern: '\A(?:\P{L}*+\p{L}\S*+){601}'}
