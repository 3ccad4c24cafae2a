# yaml-language-server: $schema=../spec/runner.schema.json
kind: simulated
description: Simulated. Plays a pitfall at a seeded rate, for trying reports and gates with no key.
pitfall_rate: 0.3 # a case with no pitfall always gets its solution
