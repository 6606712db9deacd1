from tests.web.conftest import host, table

__all__ = ["host", "table"]
