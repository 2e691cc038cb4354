"""The house's plain values, places and refusals. These modules import no other house package."""
