# yaml-language-server: $schema=../spec/runner.schema.json
kind: langchain
description: LangChain's create_agent with its summarising middleware, at 12,000 tokens and 20 messages.
summarization:
  trigger_tokens: 12000
  keep_messages: 20
  # summary_model: PROVIDER/MODEL # by default, the arm's own model
