# yaml-language-server: $schema=../spec/runner.schema.json
kind: deepagents
description: create_deep_agent on the pack's tools, with its subagent and its summaries at 85% of the window.
