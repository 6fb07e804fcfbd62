"""Trains the index detector, and then the index classifier on the detector's mistakes.

Both learn from 8,000 rendered scenes, and the classifier is then fine-tuned on 1,250 more, of unusual packs. Each scene
invents its packs, lays them out among backs, jokers, print and thumbs, and adds a camera's faults.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from sweepkeeper.vision.indices.keypoints import CROP_HEIGHT, CROP_WIDTH
from sweepkeeper.vision.network import Network
from sweepkeeper.vision.training import shards
from sweepkeeper.vision.training.batches import Batch, classifier_batches, detector_batches
from sweepkeeper.vision.training.exporter import export
from sweepkeeper.vision.training.mining import with_mistakes
from sweepkeeper.vision.training.networks import IndexClassifier, IndexDetector
from sweepkeeper.vision.training.rendering.materials import gather
from sweepkeeper.vision.training.trainer import Recipe, fit, muon, quick_precision, seeded

SHARDS, UNUSUAL_SHARDS = range(32), range(32, 37)
DETECTOR = Recipe(muon, steps=8000, rate=4e-3, warm_up=50, decay=1.4, floor=0.01)
CLASSIFIER = replace(DETECTOR, steps=8400)
FINE_TUNING = replace(DETECTOR, steps=1200, rate=8e-4)
_SHAPE = (3, CROP_HEIGHT, CROP_WIDTH)


def train(folder: Path, seed: int) -> None:
    gather(folder / "materials")
    _train_classifier(folder, _train_detector(folder, seed), seed)


def _train_detector(folder: Path, seed: int) -> Network:
    shards.render(folder, SHARDS)
    batches, detector = detector_batches(shards.load(folder, SHARDS), seeded(seed + 1)), IndexDetector()
    fit(detector, _batch_loss(detector, batches, _detector_loss), DETECTOR, folder / "index_detector.pt")
    export(detector, folder / "index_detector.onnx", _SHAPE, any_size=True)
    return Network(folder / "index_detector.onnx")


def _train_classifier(folder: Path, detector: Network, seed: int) -> None:
    shots = with_mistakes(shards.load(folder, SHARDS), detector)
    batches, classifier = classifier_batches(shots, seeded(seed + 2)), IndexClassifier()
    fit(classifier, _batch_loss(classifier, batches, _classifier_loss), CLASSIFIER, folder / "index_classifier.pt")

    # Kinds of pack that are rare among the scenes are otherwise rejected as no cards at all.
    shards.render(folder, UNUSUAL_SHARDS, unusual=True)
    shots = with_mistakes(shards.load(folder, [*SHARDS[:9], *UNUSUAL_SHARDS]), detector)
    batches = classifier_batches(shots, seeded(seed + 3))
    fit(classifier, _batch_loss(classifier, batches, _classifier_loss), FINE_TUNING, folder / "index_fine_tuned.pt")
    export(classifier, folder / "index_classifier.onnx", _SHAPE, any_size=False)


def _batch_loss(
    network: nn.Module, batches: Iterator[Batch], loss: Callable[[Tensor, Tensor], Tensor]
) -> Callable[[], Tensor]:
    def of_next_batch() -> Tensor:
        pictures, targets = next(batches)
        with quick_precision():
            output = network(torch.from_numpy(pictures).permute(0, 3, 1, 2))
        return loss(output.float(), torch.from_numpy(targets))

    return of_next_batch


def _detector_loss(output: Tensor, target: Tensor) -> Tensor:
    heat, weight, pose_weight = target[:, 0], target[:, 1], target[:, 2]
    misses = functional.binary_cross_entropy_with_logits(output[:, 0], heat, reduction="none")
    focus = (output[:, 0].sigmoid() - heat).square()
    errors = functional.smooth_l1_loss(output[:, 1:], target[:, 3:], beta=0.1, reduction="none")
    pose = (errors * pose_weight[:, None]).sum(dim=(0, 2, 3)) / (pose_weight.sum() + 1)
    found = (misses * focus * weight).sum() / (pose_weight.sum() + 1)
    return torch.stack([4 * found, 0.4 * pose[:2].sum(), pose[2], pose[3:].sum()])


def _classifier_loss(output: Tensor, target: Tensor) -> Tensor:
    real = target[:, 0] > 0
    cards = target[real, 1].long()
    return torch.stack(
        [
            functional.binary_cross_entropy_with_logits(output[:, 0], target[:, 0]),
            functional.cross_entropy(output[real, 1:14], cards % 13, label_smoothing=0.002),
            functional.cross_entropy(output[real, 14:18], cards // 13, label_smoothing=0.002),
            2 * functional.smooth_l1_loss(output[real, 18:], target[real, 2:], beta=0.1),
        ]
    )
