import fcntl
import json
import os
from pathlib import Path
from typing import Any

import pytest

os.environ |= {"CDK_DISABLE_CLI_TELEMETRY": "true", "CDK_NOTICES": "false"}

EVERY_OPTION = {
    "jwt_issuer": "https://login.example.com",
    "jwt_audience": "crawlers",
    "jwt_token_url": "https://tokens.example.com/token",
    "tenant_claim": "org",
    "alarm_email": "ops@example.com",
    "model": "small",
    "model_url": "https://models.example.com/v1",
    "mirror_app_id": "MIRROR",
}


class Template:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.resources: dict[str, Any] = json.loads(path.read_text())["Resources"]

    def all(self, kind: str) -> list[dict[str, Any]]:
        return [resource for resource in self.resources.values() if resource["Type"] == f"AWS::{kind}"]

    def one(self, kind: str) -> Any:
        (resource,) = self.all(kind)
        return resource["Properties"]

    def nested(self, name: str) -> Template:
        """The template of the nested stack whose construct has this name."""
        return Template(self.path.with_suffix(f".{name}.json"))

    @property
    def functions(self) -> dict[str, Any]:
        """Each one's properties, by the name of its folder."""
        every = [function["Properties"] for function in self.all("Lambda::Function")]
        return {(f.get("Handler") or f["ImageConfig"]["Command"][0]).split(".")[1]: f for f in every}

    def grants(self, function: str) -> list[tuple[str, str]]:
        """Each action that its role allows, with the resources as JSON."""
        role = {"Ref": self.functions[function]["Role"]["Fn::GetAtt"][0]}
        return [
            (action, json.dumps(statement["Resource"]))
            for policy in self.all("IAM::Policy")
            if role in policy["Properties"]["Roles"]
            for statement in policy["Properties"]["PolicyDocument"]["Statement"]
            for action in (
                statement["Action"] if isinstance(statement["Action"], list) else [statement["Action"]]
            )
        ]


def synthesise(into: Path) -> None:
    # Imported here, since it starts Node in every process that does.
    from aws_cdk import App
    from constructs import Construct

    from infra.stack import CrawlerFactoryStack
    from tests.infra.nag import check_with_nag

    app = App(outdir=str(into), context={"aws:cdk:bundling-stacks": []})
    configured = Construct(app, "Configured")
    for name, value in EVERY_OPTION.items():
        configured.node.set_context(name, value)
    stacks = {
        "default": CrawlerFactoryStack(app, "CrawlerFactory"),
        "configured": CrawlerFactoryStack(configured, "CrawlerFactory"),
    }
    check_with_nag(app, stacks.values())
    app.synth()
    for name, stack in stacks.items():
        for nested in (stack.door.site, stack.door.files):
            (into / nested.template_file).rename(into / f"{name}.{nested.node.id}.json")
        (into / stack.template_file).rename(into / f"{name}.json")


@pytest.fixture(scope="session")
def assembly(tmp_path_factory: pytest.TempPathFactory, worker_id: str) -> Path:
    """Synthesised by whichever worker asks first. A finding of cdk-nag's fails it."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    with (shared / "assembly.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / "assembly/configured.json").exists():
            synthesise(shared / "assembly")
    return shared / "assembly"


@pytest.fixture
def template(assembly: Path) -> Template:
    return Template(assembly / "default.json")


@pytest.fixture
def configured(assembly: Path) -> Template:
    return Template(assembly / "configured.json")
