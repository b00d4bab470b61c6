# An image for Auwai's agents: Node, git, and the four vendors' programs. Add your project's own tools below.
#   docker build --tag auwai-agents docker
FROM node:22-bookworm

RUN apt-get update \
  && apt-get install --yes --no-install-recommends git git-lfs ripgrep \
  && rm -rf /var/lib/apt/lists/*

RUN npm install --global \
    @agentclientprotocol/claude-agent-acp@0.101.0 \
    @agentclientprotocol/codex-acp@2.13.0 \
    @google/gemini-cli@0.72.0 \
    opencode-ai@1.19.5 \
  && npm cache clean --force

# Agents have no need of root.
USER node
WORKDIR /home/node
