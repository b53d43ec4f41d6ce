"""The layers as CDK assets, which are built while the app is synthesised."""

from pathlib import Path

import jsii
from aws_cdk import AssetHashType, BundlingOptions, ILocalBundling
from aws_cdk import aws_lambda as lambda_
from constructs import Construct

from infra.layer_builder import LAMBDA_PYTHON, ROOT, Layer, build_layer

RUNTIME = lambda_.Runtime(f"python{LAMBDA_PYTHON}", lambda_.RuntimeFamily.PYTHON)
ARCHITECTURE = lambda_.Architecture.X86_64


@jsii.implements(ILocalBundling)
class _WithoutDocker:
    def __init__(self, layer: Layer) -> None:
        self._layer = layer

    def try_bundle(self, output_dir: str, *_positional: object, **_options: object) -> bool:
        build_layer(self._layer, Path(output_dir))
        return True


def layer_version(scope: Construct, layer: Layer) -> lambda_.LayerVersion:
    # Neither the image nor the command is run. The CDK requires the first, and without the second
    # it would take the three layers for one asset.
    bundling = BundlingOptions(
        image=RUNTIME.bundling_image, command=[layer.value], local=_WithoutDocker(layer)
    )
    return lambda_.LayerVersion(
        scope,
        f"{layer.title()}Layer",
        code=lambda_.Code.from_asset(
            str(ROOT / "layers"), bundling=bundling, asset_hash_type=AssetHashType.OUTPUT
        ),
        compatible_runtimes=[RUNTIME],
        compatible_architectures=[ARCHITECTURE],
    )
