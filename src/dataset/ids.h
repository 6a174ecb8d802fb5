/* From COCO's ids to indices. 7, 7.0 and "7" are one id. */
#ifndef ALIGHT_DATASET_IDS_H
#define ALIGHT_DATASET_IDS_H

#include "dataset/dataset.h"

typedef struct {
    GHashTable *numbers, *texts;
} id_table;

id_table ids_create(void);
void ids_clear(id_table *ids); /* accepts all zeros */

/* False if the id is taken. */
bool ids_add(id_table *ids, const dataset_field *id, int index);

/* -1 if it is not there. May be called from many threads at once. */
int ids_find(const id_table *ids, const dataset_field *id);

/* For messages. The caller frees it. */
char *id_spelled(const dataset_field *id);

#endif
