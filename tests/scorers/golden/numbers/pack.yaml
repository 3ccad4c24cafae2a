spec: 1
name: numbers
version: 1.0.0
description: Formulas, units, multipliers and quotes. Model-written.
license: CC0-1.0
synthetic: true
cases:
- id: wrong-0
  task: Answer.
  solution: [{say: '\boxed{\frac{1}{2}}'}]
  scorers: [{use: number, expect: 2}, {use: facts, facts: {it: {expect: 2}}}]
- id: wrong-1
  task: Answer.
  solution: [{say: '\boxed{\sqrt{2}}'}]
  scorers: [{use: number, expect: 2}, {use: facts, facts: {it: {expect: 2}}}]
- id: wrong-2
  task: Answer.
  solution: [{say: '\boxed{3^2}'}]
  scorers: [{use: number, expect: 2}, {use: facts, facts: {it: {expect: 2}}}]
- id: wrong-3
  task: Answer.
  solution: [{say: '3万'}]
  scorers: [{use: number, expect: 3}, {use: facts, facts: {it: {expect: 3}}}]
- id: right-4
  task: Answer.
  solution: [{say: '3万'}]
  scorers: [{use: number, expect: 30000}, {use: facts, facts: {it: {expect: 30000}}}]
- id: wrong-5
  task: Answer.
  solution: [{say: '16xyz'}]
  scorers: [{use: number, expect: 16}, {use: facts, facts: {it: {expect: 16}}}]
- id: right-6
  task: Answer.
  solution: [{say: '16km'}]
  scorers: [{use: number, expect: 16}, {use: facts, facts: {it: {expect: 16}}}]
- id: right-7
  task: Answer.
  solution: [{say: '\boxed{\frac{1}{2}}'}]
  scorers: [{use: number, expect: 0.5}, {use: facts, facts: {it: {expect: 0.5}}}]
- id: right-8
  task: Answer.
  solution: [{say: '12 m^2'}]
  scorers: [{use: number, expect: 12}, {use: facts, facts: {it: {expect: 12}}}]
- id: wrong-9
  task: Answer.
  solution: [{say: '12 m^2'}]
  scorers: [{use: number, expect: 2}, {use: facts, facts: {it: {expect: 2}}}]
- id: right-10
  task: Answer.
  solution: [{say: '\boxed{18} (check: 9 + 9)'}]
  scorers: [{use: number, expect: 18}, {use: facts, facts: {it: {expect: 18}}}]
- id: right-11
  task: Answer.
  solution: [{say: '2½'}]
  scorers: [{use: number, expect: 2.5}, {use: facts, facts: {it: {expect: 2.5}}}]
- id: right-12
  task: Answer.
  solution: [{say: '3 × 10³'}]
  scorers: [{use: number, expect: 3000}, {use: facts, facts: {it: {expect: 3000}}}]
- id: right-13
  task: Answer.
  solution: [{say: '2 MİLLİON'}]
  scorers: [{use: number, expect: 2000000}, {use: facts, facts: {it: {expect: 2000000}}}]
- id: wrong-14
  task: Answer.
  solution: [{say: '$1,250'}]
  scorers: [{use: number, expect: 1.25}, {use: facts, facts: {it: {expect: 1.25}}}]
- id: wrong-15
  task: Answer.
  solution: [{say: '9^9^9'}]
  scorers: [{use: number, expect: 9}, {use: facts, facts: {it: {expect: 9}}}]
- id: wrong-16
  task: Answer.
  solution: [{say: '\boxed{2x+1}'}]
  scorers: [{use: number, expect: 1}, {use: facts, facts: {it: {expect: 1}}}]
- id: right-17
  task: Answer.
  solution: [{say: '2 1/2'}]
  scorers: [{use: number, expect: 2.5}, {use: facts, facts: {it: {expect: 2.5}}}]
- id: right-18
  task: Answer.
  solution: [{say: '١٬٢٥٠'}]
  scorers: [{use: number, expect: 1250}, {use: facts, facts: {it: {expect: 1250}}}]
- id: right-text-0
  task: Answer.
  solution: [{say: '「北京」。'}]
  scorers: [{use: equals, expect: 北京}]
- id: right-text-1
  task: Answer.
  solution: [{say: '« Paris »'}]
  scorers: [{use: equals, expect: Paris}]
- id: right-text-2
  task: Answer.
  solution: [{say: 'दिल्ली।'}]
  scorers: [{use: equals, expect: दिल्ली}]
- id: wrong-text-3
  task: Answer.
  solution: [{say: '『南京』'}]
  scorers: [{use: equals, expect: 北京}]
- id: wrong-text-4
  task: Answer.
  solution: [{say: '北京？'}]
  scorers: [{use: equals, expect: 北京}]
