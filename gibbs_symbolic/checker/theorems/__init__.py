"""The classical theorems that a certificate may cite without proving them. Each file holds those of one subject."""

from . import finite_sums, generating_functions, hypergeometric, tree_function, zeta

THEOREMS = {
    theorem.name: theorem
    for subject in (finite_sums, generating_functions, hypergeometric, tree_function, zeta)
    for theorem in subject.THEOREMS
}
