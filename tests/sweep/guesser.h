/* A detector that does not look for anyone. */
#ifndef ALIGHT_TESTS_SWEEP_GUESSER_H
#define ALIGHT_TESTS_SWEEP_GUESSER_H

#include <alight/alight.h>

/* How to give its file to the program: "FILE" GUESSER_SETTINGS. */
#define GUESSER_SETTINGS ",layout=yolo26,names=person"

/* Writes an ONNX file that reports this box of a square picture, side_px wide, whatever that
 * shows. Its score is 0.5 plus a quarter of the mean brightness, so it differs between frames. */
void guesser_save(const char *path, int side_px, alight_box box);

#endif
