/* Settings of the whole process that training's speed depends on. */
#ifndef ALIGHT_TRAIN_GRAPH_PROCESS_H
#define ALIGHT_TRAIN_GRAPH_PROCESS_H

/* Before libtorch's threads start: freed memory is kept, and idle threads soon sleep. */
void process_prepare(void);

/* Asks for huge pages for what the heap has gained since the last call. Cheap if that is nothing.
 */
void process_advise_heap(void);

#endif
