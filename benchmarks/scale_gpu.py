"""The --gpu part of scale.py: 300 dimensions of the weighted Wikipedia passages.

Times include sending the matrix and fetching the result. Accuracy is the share of the best energy
found that a solver captures, and each peer gets the cheapest setting that equals ours.
"""

import numpy as np
import scipy.sparse
from common import full_text, records, row, timed

import eigentext as et
from eigentext.core.gpu import check_gpu
from eigentext.text.counting import count_terms

DIMS = 300
TOLERANCE = 0.02  # that of a build


def weighted_matrix(data):
    texts = [full_text(record) for record in records(data / "wikipedia", "part-*")]
    space = et.Space.train(texts, dims=2)
    matrix = space.weigh(count_terms(texts, space.settings)).matrix
    blocks = [
        scipy.sparse.csr_array(shard[::-1], (shard.height, matrix.width)) for shard in matrix.shards
    ]
    return scipy.sparse.csr_matrix(scipy.sparse.vstack(blocks)).sorted_indices()


def by_eigentext(matrix, device, tolerance=TOLERANCE):
    with et.use_resources(device=device):
        return et.truncated_svd(matrix, DIMS, tolerance=tolerance)[2].T


def by_cupy(matrix, tolerance):
    from cupyx.scipy.sparse import csr_matrix
    from cupyx.scipy.sparse.linalg import svds

    return svds(csr_matrix(matrix), DIMS, tol=tolerance)[2].get().T


def by_torch(matrix, rounds):
    import torch

    entries = matrix.tocoo()
    places = np.stack([entries.row, entries.col])
    tensor = torch.sparse_coo_tensor(places, entries.data, matrix.shape, device="cuda").coalesce()
    return torch.svd_lowrank(tensor, DIMS + 32, rounds)[2][:, :DIMS].cpu().numpy()


def report(data):
    try:
        check_gpu()
    except et.EigentextError as error:
        print(f"Not run. {error}")
        return
    matrix = weighted_matrix(data)

    def energy(vectors):
        return np.square(matrix @ np.linalg.qr(vectors)[0], dtype=float).sum()

    best = energy(by_eigentext(matrix, "cuda", 1e-4))
    ours, vectors = timed(lambda: by_eigentext(matrix, "cuda"), 2)
    needed = energy(vectors)
    row("solver", "setting", "seconds", "times ours", "energy")
    row("Eigentext", "cuda", ours, 1.0, f"{needed / best:.5f}")
    peers = {
        "Eigentext": (by_eigentext, ["cpu"]),
        "cupyx svds": (by_cupy, [1.0, 0.1, 0.01, 0.001]),
        "torch.svd_lowrank": (by_torch, [2, 4, 6, 8, 12, 16, 24]),
    }
    for name, (solve, settings) in peers.items():
        for setting in settings:
            seconds, vectors = timed(lambda solve=solve, s=setting: solve(matrix, s), 2)
            if (found := energy(vectors)) >= needed:
                break
        row(name, setting, seconds, seconds / ours, f"{found / best:.5f}")
