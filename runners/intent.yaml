# yaml-language-server: $schema=../spec/runner.schema.json
kind: intent
description: No transcript. Each step rebuilds one compressed prompt, answered with a batch of intents.
old_lines: 3
fold_after: 15
keep_first: 5
keep_last: 3
# template: my-prompt.jinja # an edited copy of intent.jinja, beside this file
# native_tools: false # for a model that cannot call tools: intents come as a JSON array in text
# reasoning_note: purpose # Claude may refuse a tool input that is called reasoning
