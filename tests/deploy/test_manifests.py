"""Kubernetes and Compose are validated here, not run: that would take a cluster and an engine."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from kubernetes_validate import validate

from numdeck_service.server.settings import Settings
from tests.programs import output, program

DEPLOY = Path(__file__).parents[2] / "deploy"
OLDEST_KUBERNETES = "1.30"  # the first in which a preStop hook may sleep by default
OLDEST_COMPOSE = "2.24"  # the first in which an env_file may be optional
DOCKERFILE = (DEPLOY / "image/Dockerfile").read_text()
[STATE_DIR] = re.findall(r"NUMDECK_STATE_DIR=(\S+)", DOCKERFILE)


def build(deploy):
    return list(yaml.safe_load_all(output(program("kustomize"), "build", deploy / "kubernetes")))


def services(deploy):
    command = program("docker-compose"), "-f", deploy / "compose.yaml", "config", "--format=json"
    return json.loads(output(*command))["services"]


@pytest.fixture(scope="module")
def resources():
    return build(DEPLOY)


@pytest.fixture(scope="module")
def replicas(resources):
    return of_kind(resources, "StatefulSet")["numdeck-replicas"]["spec"]


@pytest.fixture(scope="module")
def compose():
    return services(DEPLOY)


@pytest.fixture
def own_copy(tmp_path):
    return shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("files"))


def of_kind(resources, kind):
    return {each["metadata"]["name"]: each for each in resources if each["kind"] == kind}


def seconds_to_stop(environment):
    """The longest that a server with these variables takes to stop. Each must be a setting."""
    named = {name.removeprefix("NUMDECK_").lower(): text for name, text in environment.items()}
    assert set(named) <= set(Settings.model_fields)
    settings = Settings(drain_seconds=named["drain_seconds"])
    return settings.drain_seconds + settings.grace_seconds


def test_every_resource_fits_the_strict_schema(resources):
    assert len({resource["kind"] for resource in resources}) == 6
    for resource in resources:
        validate(resource, OLDEST_KUBERNETES, strict=True)


def test_the_docs_name_the_oldest_kubernetes_and_compose():
    page = (DEPLOY.parent / "docs/deploying.md").read_text()
    assert f"Kubernetes {OLDEST_KUBERNETES} or later" in page
    assert f"Compose {OLDEST_COMPOSE} or later" in page


def test_each_workload_has_a_service_a_budget_probes_and_limits(resources):
    selectors = [each["spec"]["selector"] for each in of_kind(resources, "Service").values()]
    budgets = of_kind(resources, "PodDisruptionBudget")
    workloads = of_kind(resources, "Deployment") | of_kind(resources, "StatefulSet")
    assert set(workloads) == set(budgets)
    for name, workload in workloads.items():
        pod = workload["spec"]["template"]
        assert pod["metadata"]["labels"] in selectors
        assert pod["metadata"]["labels"] == budgets[name]["spec"]["selector"]["matchLabels"]
        assert pod["spec"]["securityContext"]["runAsNonRoot"]
        [container] = pod["spec"]["containers"]
        assert {"readinessProbe", "livenessProbe"} <= set(container)
        assert set(container["resources"]["limits"]) == {"cpu", "memory"}
        assert container["securityContext"]["readOnlyRootFilesystem"]


def test_the_balancer_looks_up_the_replicas_that_are_scaled(resources):
    [autoscaler] = of_kind(resources, "HorizontalPodAutoscaler").values()
    target = autoscaler["spec"]["scaleTargetRef"]
    scaled = of_kind(resources, target["kind"])[target["name"]]["spec"]
    name = scaled["serviceName"]
    balancer = of_kind(resources, "Deployment")["numdeck-balancer"]["spec"]
    [haproxy] = balancer["template"]["spec"]["containers"]
    assert "replicas" not in scaled
    assert of_kind(resources, "Service")[name]["spec"]["clusterIP"] == "None"
    assert {"name": "REPLICAS", "value": f"{name}.$(NAMESPACE).svc.cluster.local"} in haproxy["env"]


def test_a_rollout_always_leaves_a_replica_serving(resources, replicas):
    [autoscaler] = of_kind(resources, "HorizontalPodAutoscaler").values()
    assert "updateStrategy" not in replicas, "the default replaces one pod at a time"
    assert autoscaler["spec"]["minReplicas"] >= 2, "a pod stops before its successor starts"


def test_the_images_state_folder_is_a_volume_of_its_user():
    [(user, group)] = re.findall(r"^USER (\d+):(\d+)$", DOCKERFILE, re.MULTILINE)
    # In this order, since Docker's older builder drops a change to a folder that is a volume.
    assert f"-o {user} -g {group} -m 700 {STATE_DIR}\nVOLUME {STATE_DIR}\n" in DOCKERFILE


def test_each_kubernetes_replica_can_write_to_a_claim_of_its_own(replicas):
    pod = replicas["template"]["spec"]
    [container], [claim] = pod["containers"], replicas["volumeClaimTemplates"]
    assert {"name": claim["metadata"]["name"], "mountPath": STATE_DIR} in container["volumeMounts"]
    assert claim["spec"]["accessModes"] == ["ReadWriteOnce"]
    assert "storageClassName" not in claim["spec"]
    assert pod["securityContext"]["fsGroup"] == pod["securityContext"]["runAsGroup"]


def test_kubernetes_neither_deletes_a_claim_nor_leaves_one_without_its_replica(resources, replicas):
    [autoscaler] = of_kind(resources, "HorizontalPodAutoscaler").values()
    assert "persistentVolumeClaimRetentionPolicy" not in replicas, "the default keeps them"
    assert autoscaler["spec"]["behavior"]["scaleDown"] == {"selectPolicy": "Disabled"}


def test_kubernetes_lets_a_replica_drain(resources, replicas):
    pod = replicas["template"]["spec"]
    [container] = pod["containers"]
    settings = of_kind(resources, "ConfigMap")[container["envFrom"][0]["configMapRef"]["name"]]
    for_dns = container["lifecycle"]["preStop"]["sleep"]["seconds"]
    assert pod["terminationGracePeriodSeconds"] > for_dns + seconds_to_stop(settings["data"])


def test_with_tls_the_balancer_has_its_certificate_and_plain_probes(own_copy):
    top = own_copy / "kubernetes/kustomization.yaml"
    top.write_text(top.read_text().replace("components: []", "components: [tls]"))
    resources = build(own_copy)
    for resource in resources:
        validate(resource, OLDEST_KUBERNETES, strict=True)

    pod = of_kind(resources, "Deployment")["numdeck-balancer"]["spec"]["template"]["spec"]
    [haproxy] = pod["containers"]
    variables = {each["name"]: each.get("value") for each in haproxy["env"]}
    assert list(variables).index("NAMESPACE") < list(variables).index("REPLICAS")
    [mount] = [each["mountPath"] for each in haproxy["volumeMounts"] if each["name"] == "tls"]
    [secret] = [each["secret"] for each in pod["volumes"] if each["name"] == "tls"]
    files = [f"{mount}/{item['path']}" for item in secret["items"]]
    assert files == [variables["TLS_PEM"], variables["TLS_PEM"] + ".key"]
    ports = {each["name"]: str(each["containerPort"]) for each in haproxy["ports"]}
    assert ports[haproxy["readinessProbe"]["httpGet"]["port"]] == variables["PROBE_PORT"]
    served = of_kind(resources, "Service")["numdeck"]["spec"]["ports"]
    assert {port["name"]: port["appProtocol"] for port in served} == {
        "grpc": "https",
        "http": "https",
    }


def test_compose_takes_every_setting_from_its_env_file(compose, own_copy):
    settings = {"NUMDECK_API_KEYS": "sesame", "NUMDECK_VARIANTS": "/run/numdeck/variants"}
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    (own_copy / ".env").write_text("".join(lines) + "TLS_PEM=/run/numdeck/tls.pem\n")
    configured = services(own_copy)
    assert settings.items() <= configured["replica"]["environment"].items()
    assert configured["balancer"]["environment"]["TLS_PEM"] == "/run/numdeck/tls.pem"
    assert compose["balancer"]["environment"].get("TLS_PEM") is None, "an empty one turns TLS on"


def test_composes_replicas_share_a_named_volume(compose):
    [state] = [each for each in compose["replica"]["volumes"] if each["target"] == STATE_DIR]
    assert (state["type"], state["source"]) == ("volume", "state")
    assert not state.get("read_only")


def test_compose_lets_a_replica_drain(compose):
    grace = int(compose["replica"]["stop_grace_period"].removesuffix("s"))
    assert grace > seconds_to_stop(compose["replica"]["environment"])


def test_compose_publishes_only_the_balancer_and_only_on_loopback(compose):
    balancer = compose["balancer"]
    replica = compose[balancer["environment"]["REPLICAS"]]
    assert "ports" not in replica
    assert {port["host_ip"] for port in balancer["ports"]} == {"127.0.0.1"}
    assert Path(balancer["volumes"][0]["source"]).samefile(DEPLOY / "balancer/haproxy.cfg")
    assert Path(replica["build"]["context"], replica["build"]["dockerfile"]).is_file()
