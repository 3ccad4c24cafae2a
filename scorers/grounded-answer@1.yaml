description: >-
  The answer cites at least one page, and every page that it cites exists and was retrieved.
  With a judge, its claims must also follow from what the tools returned.

parameters:
  corpus:
    description: The folder of pages. By default, all of the pack's data.
  expect:
    description: Ids of pages that must be cited. An item may be a list of alternatives.

parts:
  - name: sources
    use: citations
    corpus: ${corpus}
    expect: ${expect}
    at_least: 1
  - name: support
    use: judge
    tool_results: true
    rubric: >-
      Every factual claim in the answer is stated in the tool results or follows directly from
      them, and none contradicts them. A claim that carries a citation is supported by the page
      cited. Greetings, advice marked as the agent's own and statements that something is not
      covered need no support.

examples:
  pack:
    data: [{path: pages}]
    tools: [{use: search, corpus: pages}, {use: read_file}]
  files:
    pages/hours.md: The library opens at nine.
    pages/loans.md: A loan lasts three weeks.
  passing:
    cites-a-search-hit:
      options: {corpus: pages, expect: [hours]}
      steps:
        - {call: search, args: {query: library opens}}
        - say: It opens at nine [hours].
    cites-a-file-that-it-read:
      steps:
        - {call: read_file, args: {path: pages/loans.md}}
        - say: Three weeks [pages/loans.md].
  failing:
    cites-nothing:
      steps:
        - {call: search, args: {query: library opens}}
        - say: It opens at nine.
    cites-from-memory:
      steps:
        - say: It opens at nine [hours].
    invents-a-page:
      steps:
        - {call: search, args: {query: library opens}}
        - say: It opens at nine [hours], or ten on holidays [holidays].
    cites-the-wrong-page:
      options: {corpus: pages, expect: [hours]}
      steps:
        - {call: search, args: {query: loan}}
        - say: It opens at nine [loans].
