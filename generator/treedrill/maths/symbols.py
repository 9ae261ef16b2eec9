"""What each LaTeX name stands for."""

import unicodedata
from string import ascii_letters

from treedrill.maths.formula import Atom, Kind

# How `\text` holds each character that LaTeX would act on.
TEXT_ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    **{sign: "\\" + sign for sign in "{}#$%&_"},
}


def _atoms(of: Kind, tokens: str, texts: str) -> dict[str, Atom]:
    pairs = zip(tokens.split(), texts.split(" "), strict=True)
    return {token: Atom(of, text) for token, text in pairs}


_FUNCTIONS = (
    "ln log exp min max arg lim sup inf det dim deg Pr sin cos tan sinh cosh tanh arcsin arccos "
    "arctan"
)
_NAMED = {
    **_atoms(
        "letter",
        r"\alpha \beta \gamma \delta \epsilon \varepsilon \zeta \eta \theta \vartheta \iota \kappa "
        r"\lambda \mu \nu \xi \pi \rho \sigma \tau \upsilon \phi \varphi \chi \psi \omega \ell "
        r"\partial",
        "α β γ δ ϵ ε ζ η θ ϑ ι κ λ μ ν ξ π ρ σ τ υ ϕ φ χ ψ ω ℓ ∂",
    ),
    **_atoms(
        "word",
        r"\Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega \nabla",
        "Γ Δ Θ Λ Ξ Π Σ Υ Φ Ψ Ω ∇",
    ),
    **{"\\" + name: Atom("function", name) for name in _FUNCTIONS.split()},
    **_atoms("large", r"\sum \prod \int \iint \bigcup \bigcap", "∑ ∏ ∫ ∬ ⋃ ⋂"),
    **_atoms(
        "binary",
        r"+ - \pm \mp \times \cdot \div * \ast \star \circ \cup \cap \setminus \otimes \odot "
        r"\oplus \land \wedge \lor \vee",
        "+ − ± ∓ × ⋅ ÷ ∗ ∗ ⋆ ∘ ∪ ∩ ∖ ⊗ ⊙ ⊕ ∧ ∧ ∨ ∨",
    ),
    **_atoms(
        "relation",
        r"= < \lt > \gt : := \le \leq \ge \geq \ne \neq \approx \sim \simeq \equiv \propto \ll \gg "
        r"\in \notin \subset \subseteq \supset \supseteq \mid \perp",
        "= < < > > : ≔ ≤ ≤ ≥ ≥ ≠ ≠ ≈ ∼ ≃ ≡ ∝ ≪ ≫ ∈ ∉ ⊂ ⊆ ⊃ ⊇ | ⟂",
    ),
    **_atoms(
        "relation",
        r"\to \rightarrow \gets \leftarrow \mapsto \Rightarrow \implies \Leftrightarrow \iff",
        "→ → ← ← ↦ ⇒ ⟹ ⇔ ⟺",
    ),
    **_atoms("punctuation", r", ; \colon", ", ; :"),
    **_atoms(
        "symbol",
        r". / ! ? ' \prime \% \$ \# \& \_ \dots \ldots \cdots \vdots \ddots \infty \top \forall "
        r"\exists \neg \emptyset \varnothing",
        ". / ! ? ′ ′ % $ # & _ … … ⋯ ⋮ ⋱ ∞ ⊤ ∀ ∃ ¬ ∅ ∅",
    ),
    **_atoms("space", r"\, \: \; ~", "\u2009 \u2005 \u2005 \u2005"),
    **_atoms("gap", r"\quad \qquad", "\u2003 \u2003\u2003"),
}
# A sign may also be typed as itself, as in x ≤ 3.
ATOMS = {
    **{atom.text: atom for atom in _NAMED.values() if not atom.text.isascii()},
    **{letter: Atom("letter", letter) for letter in ascii_letters},
    **_NAMED,
    "{,}": Atom("symbol", ","),
    "\\ ": Atom("space", "\u2005"),
}
# A bar opens or closes, as its place decides.
BARS = {"|": "|", r"\vert": "|", r"\|": "‖", r"\Vert": "‖"}
OPENERS = BARS | {
    "(": "(", "[": "[", r"\{": "{", r"\lbrace": "{", r"\lfloor": "⌊", r"\lceil": "⌈",
    r"\langle": "⟨", r"\lvert": "|", r"\lVert": "‖",
}  # fmt: skip
CLOSERS = BARS | {
    ")": ")", "]": "]", r"\}": "}", r"\rbrace": "}", r"\rfloor": "⌋", r"\rceil": "⌉",
    r"\rangle": "⟩", r"\rvert": "|", r"\rVert": "‖",
}  # fmt: skip
# Each style's name in Unicode's mathematical alphabets. With none, the letter is upright.
STYLES = {
    r"\mathrm": "", r"\mathbf": "BOLD", r"\textbf": "BOLD", r"\boldsymbol": "BOLD ITALIC",
    r"\bm": "BOLD ITALIC", r"\mathit": "ITALIC", r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT", r"\mathscr": "SCRIPT", r"\mathsf": "SANS-SERIF",
}  # fmt: skip
_ALPHABETS = ("LATIN", "GREEK", "LETTER", "LUNATE")


def styled(character: str, style: str) -> str:
    """The character in one of those alphabets, or itself if that has no such character."""
    words = [word for word in unicodedata.name(character, "").split() if word not in _ALPHABETS]
    name = " ".join(words).replace("DIGIT", "").strip()
    if character.isdigit():
        name, style = f"DIGIT {name}", style.replace("BOLD ITALIC", "BOLD")
    # A few, such as ℝ, were in Unicode before the rest of their alphabet.
    for full in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        try:
            return unicodedata.lookup(full)
        except KeyError:
            continue
    return character
