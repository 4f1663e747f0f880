// The entries of the reference table.
#pragma once

#include "backend/reference/element.h"

void gec_reference_matmul(GecDevice *device, const GecMatmul *op);
void gec_reference_add_column_sums(GecDevice *device, GecMatrix x, GecMatrix sums);
void gec_reference_copy_rows(GecDevice *device, const GecCopyRows *op);
void gec_reference_embed(GecDevice *device, const GecEmbed *op);
void gec_reference_embed_backward(GecDevice *device, const GecEmbed *op);
void gec_reference_gelu(GecDevice *device, GecMatrix x, GecMatrix out);
void gec_reference_activate_backward(GecDevice *device, const GecActivateBackward *op);
void gec_reference_add_norm(GecDevice *device, const GecAddNorm *op);
void gec_reference_add_norm_backward(GecDevice *device, const GecAddNormBackward *op);

void gec_reference_attention(GecDevice *device, const GecAttention *op);
void gec_reference_attention_backward(GecDevice *device, const GecAttentionBackward *op);
void gec_reference_path_attention(GecDevice *device, const GecPathAttention *op);

void gec_reference_cross_entropy(GecDevice *device, const GecCrossEntropy *op);
void gec_reference_top_pieces(GecDevice *device, const GecTopPieces *op);
void gec_reference_adam(GecDevice *device, const GecAdam *op);
