"""The networks, made only of layers that OpenCV runs quickly."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from sweepkeeper.scorer.cards import Card
from sweepkeeper.vision.faces.designs import DESIGNS
from sweepkeeper.vision.patterns import FAMILIES


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_layer(width, width), *_layer(width, width)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.body(features))


class IndexDetector(nn.Module):
    """For each cell of 4 × 4 pixels: a logit for "a rank is here", its offset, log size, and direction."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 32))
        self.middle = nn.Sequential(_layer(32, 48, 2), _layer(48, 48), _layer(48, 48))
        self.coarse = nn.Sequential(_layer(48, 80, 2), _Residual(80), _layer(80, 48, kernel=1))
        self.merge = nn.Sequential(_layer(48, 48), _layer(48, 32, kernel=1))
        self.head = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 6, 1))
        self.enlarge = nn.Upsample(scale_factor=2)
        nn.init.constant_(self.head[1].bias[:1], -4)

    def forward(self, picture: Tensor) -> Tensor:
        fine = self.fine(picture)
        middle = self.middle(fine)
        return self.head(fine + self.enlarge(self.merge(middle + self.enlarge(self.coarse(middle)))))


class IndexClassifier(nn.Module):
    """For a crop: a logit for "this is an index", 13 for its rank, 4 for its suit, and the step to centre it."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(3, 32, 2, kernel=4),
            _layer(32, 32),
            _layer(32, 64, 2),
            _Residual(64),
            _layer(64, 96, 2),
            _Residual(96),
            _layer(96, 128, 2),
        )
        self.head = nn.Sequential(
            nn.Flatten(), nn.Linear(128 * 4 * 3, 256, bias=False), nn.BatchNorm1d(256), nn.ReLU(), nn.Linear(256, 22)
        )

    def forward(self, crops: Tensor) -> Tensor:
        return self.head(self.body(crops))


class FaceDetector(nn.Module):
    """For each cell of 8 × 8 pixels: a logit for "a face shows here", and how that whole card lies."""

    def __init__(self) -> None:
        super().__init__()
        self.to_8 = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 32), _layer(32, 64, 2))
        self.at_8 = _layer(64, 64)
        self.to_16 = nn.Sequential(_layer(64, 64, 2), _layer(64, 64))
        self.to_32 = nn.Sequential(_layer(64, 96, 2), _Residual(96), _layer(96, 96), _layer(96, 64))
        self.at_16 = nn.ModuleList(nn.Sequential(_layer(64, 64), _layer(64, 64)) for _ in range(2))
        self.back_at_8 = nn.Sequential(_layer(64, 64), _layer(64, 64))
        self.head = nn.Conv2d(64, 10, 1)

    def forward(self, image: Tensor) -> Tensor:
        fine = self.to_8(image)
        fine = fine + self.at_8(fine)
        middle = self.to_16(fine)
        middle = middle + functional.interpolate(self.to_32(middle), scale_factor=2.0)
        for block in self.at_16:
            middle = middle + block(middle)
        fine = self.back_at_8(fine + functional.interpolate(middle, scale_factor=2.0))
        with torch.autocast("cpu", enabled=False):
            output: Tensor = self.head(fine.float())
        return output


class _BasicBlock(nn.Module):
    """ResNet's block, under the names that its published weights have."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1, _ = _layer(inputs, outputs, stride)
        self.conv2, self.bn2, _ = _layer(outputs, outputs)
        self.downsample = _layer(inputs, outputs, stride, kernel=1)[:2] if stride > 1 else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        inner = torch.relu(self.bn1(self.conv1(features)))
        return torch.relu(self.bn2(self.conv2(inner)) + self.downsample(features))


class FaceClassifier(nn.Module):
    """The first block of each of ResNet-18's first three stages, and a head.

    For a crop: its embedding's cosine with each design, the steps to its true corners, logits for "upside down" and
    "crosswise", and the embedding.
    """

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1, _ = _layer(3, 64, 2, kernel=7)
        self.layer1 = nn.Sequential(_BasicBlock(64, 64))
        self.layer2 = nn.Sequential(_BasicBlock(64, 128))
        self.layer3 = nn.Sequential(_BasicBlock(128, 256))
        self.neck = nn.Sequential(
            _layer(256, 96, kernel=1),
            _Residual(96),
            _layer(96, 64, kernel=1),
            nn.Flatten(),
            nn.Linear(64 * 6 * 4, 320, bias=False),
            nn.BatchNorm1d(320),
            nn.ReLU(),
        )
        self.by_place, self.anywhere = nn.Linear(320, 192), nn.Linear(256, 192, bias=False)
        self.pose = nn.Linear(320, 10)
        # A design's prototype is a sum of traits, so that what is learnt of one seven or one cup serves them all.
        traits = [_traits(design.pattern, design.card) for design in DESIGNS]
        names = sorted({name for some in traits for name in some})
        self.register_buffer("has_trait", torch.tensor([[float(name in some) for name in names] for some in traits]))
        self.traits = nn.Parameter(0.02 * torch.randn(len(names), 192))

    def early(self, crops: Tensor) -> Tensor:
        return self.layer1(functional.max_pool2d(torch.relu(self.bn1(self.conv1(crops))), 3, 2, 1))

    def forward(self, crops: Tensor) -> Tensor:
        features = self.layer3(self.layer2(self.early(crops)))
        hidden, anywhere = self.neck(features).float(), features.mean(dim=(2, 3)).float()
        with torch.autocast("cpu", enabled=False):
            embedding = self.by_place(hidden) + self.anywhere(anywhere)
            embedding = embedding / (embedding * embedding).sum(dim=1, keepdim=True).sqrt()
            return torch.cat([embedding @ self.prototypes().T, self.pose(hidden), embedding], dim=1)

    def prototypes(self) -> Tensor:
        return self.traits if self.has_trait is None else functional.normalize(self.has_trait @ self.traits)

    def settle_prototypes(self) -> None:
        """Once trained, it needs only their sums."""
        self.traits, self.has_trait = nn.Parameter(self.prototypes().detach()), None


def _traits(pattern: str, card: Card | None) -> set[str]:
    if card is None:
        return {pattern}
    family = FAMILIES[pattern]
    return {pattern, card.rank, f"{family} {card.suit}", f"{family} {card}", f"{pattern} own {card}"}


class MarkReader(nn.Sequential):
    """A small network for crops of one size: a Spanish card's margins, or a children's card."""

    def __init__(self, size: tuple[int, int], outputs: int) -> None:
        cells = math.prod(math.ceil(side / 32) for side in size)
        fine = _layer(3, 16, 2, kernel=4), _layer(16, 32, 2), _layer(32, 32)
        coarse = _layer(32, 48, 2), _Residual(48), _layer(48, 64, 2), _Residual(64), _layer(64, 64, 2)
        hidden = nn.Flatten(), nn.Linear(64 * cells, 96, bias=False), nn.BatchNorm1d(96), nn.ReLU()
        super().__init__(*fine, *coarse, *hidden, nn.Linear(96, outputs))


class EndReader(nn.Module):
    """For half a face. Its index may be anywhere near a corner, so most features are taken from where they peak."""

    def __init__(self, size: tuple[int, int], outputs: int) -> None:
        super().__init__()
        fine = _layer(3, 16, 2, kernel=4), _layer(16, 32, 2), _layer(32, 32), _layer(32, 64, 2), _Residual(64)
        self.body = nn.Sequential(*fine, _layer(64, 96, 2), _Residual(96), _layer(96, 192, kernel=1))
        self.by_place = nn.Sequential(
            _layer(192, 16, kernel=1), nn.Flatten(), nn.Linear(16 * math.prod(size) // 16**2, 64), nn.ReLU()
        )
        self.head = nn.Linear(192 + 64, outputs)

    def forward(self, crops: Tensor) -> Tensor:
        features = self.body(crops)
        return self.head(torch.cat([features.amax(dim=(2, 3)), self.by_place(features)], dim=1))


class Portraitist(nn.Sequential):
    """For a small crop of a face: logits for how much it tells and for "a back", and a direction that is its own."""

    def __init__(self, size: tuple[int, int], outputs: int) -> None:
        fine = _layer(3, 24, 2, kernel=4), _layer(24, 24), _layer(24, 48, 2), _Residual(48)
        coarse = _layer(48, 64, 2), _layer(64, 32, kernel=1)
        super().__init__(*fine, *coarse, nn.Flatten(), nn.Linear(32 * math.prod(size) // 64, outputs))
