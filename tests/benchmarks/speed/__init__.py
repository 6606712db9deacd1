"""The speed benchmark, beside boardgame.io. docs/performance.md has its method and figures."""
