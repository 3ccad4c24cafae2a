# yaml-language-server: $schema=../spec/runner.schema.json
kind: langchain
description: LangChain's create_agent. Every message is sent again at every step.
