package dev.midturn.model.format;

/** One part of a response while it arrives. */
sealed interface PartDraft permits CallDraft, PassageDraft {}
