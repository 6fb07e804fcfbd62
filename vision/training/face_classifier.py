"""Trains the face classifier, starting from a ResNet-18 that was trained on ImageNet."""

from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from sweepkeeper.vision.faces.crops import FACE
from sweepkeeper.vision.faces.designs import DESIGNS, FOREIGN, NO_FACE, NUMERAL, Design
from sweepkeeper.vision.faces.recognise import CORNER_UNIT, SHARPNESS
from sweepkeeper.vision.geometry import Array
from sweepkeeper.vision.patterns import FAMILIES
from sweepkeeper.vision.training.exporter import export
from sweepkeeper.vision.training.networks import FaceClassifier
from sweepkeeper.vision.training.rendering.face_crops import CropRenderer, FaceCrop
from sweepkeeper.vision.training.rendering.face_printer import FacePrinter
from sweepkeeper.vision.training.trainer import Recipe, fit, muon_on_kernels, quick_precision, seeded

BACKBONE = "timm/resnet18.a1_in1k"
RECIPE = Recipe(muon_on_kernels, steps=15000, rate=2e-3, warm_up=30, decay=1.3, floor=0.01)
_LYING, _DEALT = 44, 20  # crops in a batch
_CROSSWISE, _CROSSWISE_IF_DEALT = 0.03, 0.1
# How often each pattern is drawn, roughly in proportion to how much it is played and how much its makers differ.
_SHARES = {
    **{"napoletane": 17, "piacentine": 8, "siciliane": 7, "sarde": 6, "romagnole": 6, "spanish": 25},
    **{"bergamasche": 4, "bresciane": 4, "trevisane": 4, "toscane": 2, "genoese": 3, "milanesi": 3, "french": 17},
    **{FOREIGN.pattern: 3, NUMERAL.pattern: 4, NO_FACE.pattern: 4},
}
_NUMBERS = {design: number for number, design in enumerate(DESIGNS)}
_CARDS = [f"{FAMILIES.get(design.pattern, design.pattern)} {design.card}" for design in DESIGNS]
_SAME_CARD = torch.tensor([[one == other for other in _CARDS] for one in _CARDS])


def _pretrained() -> FaceClassifier:
    network, weights = FaceClassifier(), load_file(hf_hub_download(BACKBONE, "model.safetensors"))
    weights["conv1.weight"] = weights["conv1.weight"].flip(1)  # OpenCV's channels run from blue to red
    network.load_state_dict(weights, strict=False)
    for early in network.conv1, network.bn1, network.layer1:
        early.requires_grad_(False)
    return network


def _loss(output: Tensor, batch: list[FaceCrop[Design]]) -> Tensor:
    designs = torch.tensor([_NUMBERS[crop.label] for crop in batch])
    is_face = torch.tensor([crop.label != NO_FACE for crop in batch])
    corners = torch.tensor(np.stack([crop.corners.ravel() for crop in batch])) / CORNER_UNIT
    turns = torch.tensor([divmod(crop.quarter_turns, 2) for crop in batch]).float()
    cosines, steps, turn, _ = output.tensor_split([len(DESIGNS), len(DESIGNS) + 8, len(DESIGNS) + 10], dim=1)
    likelihoods = functional.log_softmax(SHARPNESS * cosines, dim=1)
    design_loss = functional.nll_loss(likelihoods, designs)
    card_loss = -likelihoods.masked_fill(~_SAME_CARD[designs], -1e4).logsumexp(dim=1).mean()
    corner_loss = functional.smooth_l1_loss(steps[is_face], corners[is_face], beta=0.2)
    turn_loss = functional.binary_cross_entropy_with_logits(turn[is_face], turns[is_face])
    return torch.stack([0.5 * design_loss, 0.5 * card_loss, corner_loss, 0.5 * turn_loss])


def train(folder: Path, seed: int, scans: Path) -> None:
    rng, shares = seeded(seed), np.array(list(_SHARES.values()))
    printer, network = FacePrinter(rng, scans, folder), _pretrained()

    def print_face() -> tuple[Design, Array]:
        pattern = str(rng.choice(list(_SHARES), p=shares / shares.sum()))
        design, spare = printer.design_of(pattern), printer.design_of(pattern)
        if spare.card and spare.card.rank in "A489JQK" and rng.random() < 0.4:  # the cards on which makers differ most
            design = spare
        return design, printer.face(design)

    renderer = CropRenderer(rng, printer.grounds, FACE, print_face)

    def batch_loss() -> Tensor:
        batch = [renderer.crop(_CROSSWISE) for _ in range(_LYING)]
        batch += [renderer.dealt_crop(_CROSSWISE_IF_DEALT) for _ in range(_DEALT)]
        images = torch.from_numpy(np.stack([crop.image for crop in batch]))
        with quick_precision():
            output = network(images.contiguous(memory_format=torch.channels_last))
        return _loss(output, batch)

    fit(network, batch_loss, RECIPE, folder / "face_classifier.pt")
    network.settle_prototypes()
    export(network, folder / "face_classifier.onnx", (3, *FACE.size[::-1]), any_size=False, quantised=True)
