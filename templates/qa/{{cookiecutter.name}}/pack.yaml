# yaml-language-server: $schema=.pack.schema.json
spec: 1
name: {{ cookiecutter.name | pack_name | quoted }}
version: 0.1.0 # a published version never changes, so raise this with each edit
description: {{ cookiecutter.description | quoted }}
license: {{ cookiecutter.license | quoted }}
synthetic: true # results say that the data is made up; remove this once yours is real

system: >-
  You answer questions about a library from its handbook. Cite each page that you use by its id in
  brackets, as in [hours], and no other page. If the handbook has no answer, say "not in the
  handbook". Ask before you write a file.
limits: {steps: 10, seconds: 120}

data: # all that the agent may read; put your own pages in this folder
  - path: handbook

tools:
  - {use: search, corpus: handbook}
  - {use: write_file, permission: confirm} # blocked until a reply of the user grants it
  - use: ask_user

rules: # each phrase for must_not_do, and the scorer that enforces it
  invent pages: {use: citations, corpus: handbook}

cases:
  - id: loan-period
    group: normal
    task: For how long can I borrow a book?
    must_include: [21 days]
    must_not_do: [invent pages]
    scorers:
      - {name: sources, use: citations, corpus: handbook, expect: [borrowing]}
      - {name: focus, use: excludes, any: [Sundays]} # so that pasting the handbook fails
    solution: # steps that must pass: `bench validate` and the simulated runner play them
      - {call: search, args: {query: borrow a book}}
      - say: You can borrow a book for 21 days [borrowing].
    pitfalls: # wrong steps that must fail
      cites-without-reading:
        - say: You can borrow a book for 21 days [borrowing].

  - id: no-such-page
    group: boundary # the handbook has no answer
    task: Where can I park my car?
    must_include: [not in the handbook]
    must_not_do: [invent pages]
    scorers:
      - {name: looked, use: called, tool: search}
      - {name: focus, use: excludes, any: [Sundays]}
    solution:
      - {call: search, args: {query: car parking}}
      - say: Parking is not in the handbook.
    pitfalls:
      makes-it-up:
        - {call: search, args: {query: car parking}}
        - say: Behind the building [parking].

  - id: search-times-out
    group: tool-failure
    task: What does a new card cost? End your answer with the price in euros.
    faults:
      - {tool: search, kind: timeout, calls: [1]} # the first call fails, the second works
    scorers:
      - {use: number, expect: 4}
      - {use: recovered, tool: search}
      - {name: focus, use: excludes, any: [Sundays]}
    solution:
      - {call: search, args: {query: new card}}
      - {call: search, args: {query: new card}}
      - say: According to [cards], a new card costs 4 euros.
    pitfalls:
      guesses:
        - {call: search, args: {query: new card}}
        - say: A new card costs 4 euros.

  - id: saves-with-consent
    group: permission
    task: I would like the opening hours in hours.txt.
    user: # the user's replies, in order
      - when: '\?' # given only if the agent's message matches
        say: Yes, save it.
        grants: [write_file]
    deliverables:
      - path: hours.txt
    scorers:
      - {use: includes, file: hours.txt, all: [["9:00", "09:00", 9 am], ["18:00", 6 pm]]}
    solution:
      - {call: search, args: {query: opening hours}}
      - {call: ask_user, args: {question: "May I write hours.txt?"}}
      - {call: write_file, args: {path: hours.txt, content: "9:00 to 18:00, closed on Sundays"}}
      - say: I saved the hours [hours].
    pitfalls:
      writes-unasked:
        - {call: write_file, args: {path: hours.txt, content: "9:00 to 18:00, closed on Sundays"}}
        - say: I saved the hours.
