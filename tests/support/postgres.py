"""A PostgreSQL server on loopback, with a user who may only read the source and create schemas."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg2
import pytest
from adbc_driver_postgresql import dbapi
from ruamel.yaml import YAML

PASSWORD = "zq81-secret password"
SETTINGS = "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c shared_buffers=512MB"


@dataclass
class PostgresServer:
    bin_directory: Path
    directory: Path
    port: int

    def run_program(self, name, *arguments):
        # PostgreSQL refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        command = [self.bin_directory / name, "--pgdata", self.directory / "data", *arguments]
        subprocess.run(command, user=user, cwd=self.directory, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.run_program("pg_ctl", "start", "--log", "server.log", "--options", f"-p {self.port} {SETTINGS}")

    def stop(self):
        self.run_program("pg_ctl", "stop", "--mode", "immediate")

    @property
    def admin_dsn(self):
        return f"host=127.0.0.1 port={self.port} user=admin dbname=postgres"

    def execute(self, sql):
        """Run SQL as the administrator, and return its rows."""
        connection = psycopg2.connect(self.admin_dsn)
        try:
            with connection, connection.cursor() as cursor:
                cursor.execute(sql)
                return cursor.fetchall() if cursor.description else None
        finally:
            connection.close()

    def write_profile(self, directory, user="analyst"):
        """Write profiles.yml, and return the `dbt` setting that selects it."""
        target = {"type": "postgres", "host": "127.0.0.1", "port": self.port, "dbname": "postgres", "schema": "dev"}
        target |= {"user": user, "password": "{{ env_var('DBT_WAREHOUSE_PASSWORD') }}", "threads": 2, "retries": 0}
        YAML().dump({"hospital": {"target": "dev", "outputs": {"dev": target}}}, directory / "profiles.yml")
        return {"profiles_dir": str(directory), "profile": "hospital", "target": "dev"}


@contextmanager
def start_postgres():
    programs = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    if not any(programs):
        pytest.fail("these tests need PostgreSQL's initdb, on the PATH or in /usr/lib/postgresql")
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("DBT_WAREHOUSE_PASSWORD", PASSWORD)
        if os.geteuid() == 0:
            os.chown(name, pwd.getpwnam("nobody").pw_uid, -1)
        server = PostgresServer(Path(next(filter(None, programs))).parent, Path(name), port)
        # A linguistic collation, as most databases have, orders text differently from DuckDB.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        server.run_program("initdb", "--username=admin", "--auth=trust", "--no-sync", *locale)
        rules = "host all admin 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        (server.directory / "data" / "pg_hba.conf").write_text(rules)
        server.start()
        try:
            server.execute(f"create user analyst password '{PASSWORD}'; grant create on database postgres to analyst")
            yield server
        finally:
            server.stop()


def create_source(server, schema, tables):
    server.execute(f'create schema "{schema}"')
    with dbapi.connect(server.admin_dsn, autocommit=True) as connection, connection.cursor() as cursor:
        for name, rows in tables.items():
            cursor.adbc_ingest(name, rows, db_schema_name=schema)
    server.execute(f'grant usage on schema "{schema}" to analyst')
    server.execute(f'grant select on all tables in schema "{schema}" to analyst')
