"""Densities of states of binary networks (Mele, Menichetti, Ingrosso & Potestio)."""
