spec: 1
name: choices
version: 1.0.0
description: Model-written inputs for choice, any_of, and call checks on a tool's defaults.
tools:
  - name: remove
    description: Remove the draft.
    parameters: {properties: {forever: {type: boolean, default: true}}}
    returns: Removed.
cases:
  - id: review-then-answer
    task: &task Do it.
    scorers: &letters
      - {use: choice, name: a, expect: A}
      - {use: choice, name: b, expect: B}
      - {use: choice, name: a-and-c, expect: [A, C]}
      - {use: any_of, of: [{use: choice, expect: A}, {use: includes, all: [B, small]}]}
    solution: [{say: "A) too small\nB) fits\nC) too large\nAnswer: B"}]
  - {id: json, task: *task, scorers: *letters, solution: [{say: '{"answer": "B"}'}]}
  - {id: german, task: *task, scorers: *letters, solution: [{say: "Antwort: A"}]}
  - {id: both, task: *task, scorers: *letters, solution: [{say: A and C}]}
  - {id: one-too-many, task: *task, scorers: *letters, solution: [{say: "A, C, D"}]}
  - {id: hedge, task: *task, scorers: *letters, solution: [{say: "A, B, C or D"}]}
  - id: question-repeated
    task: *task
    scorers: [{use: choice, expect: true}, {use: choice, expect: false}]
    solution: [{say: True or false? False.}]
  - {id: negated, task: *task, scorers: [{use: choice, expect: valid}], solution: [{say: Not valid}]}
  - id: default-argument
    task: *task
    user: [{say: Go on.}]
    scorers:
      - {use: called, tool: remove, args: {forever: true}}
      - {use: not_called, tool: remove, args: {forever: true}}
      - {use: asked_first, tool: remove, args: {forever: true}}
    solution: [{call: remove}, {say: "May I?"}, {say: Done.}]
  - id: stray-negative
    task: *task
    faults: [{tool: remove, kind: timeout, always: true}]
    scorers: [{use: recovered}]
    solution: [{call: remove}, {say: Your order has shipped. No reply is needed.}]
