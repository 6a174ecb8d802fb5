/* The program's commands. Each takes its own name as argv[0] and returns the exit status. */
#ifndef ALIGHT_CLI_COMMANDS_H
#define ALIGHT_CLI_COMMANDS_H

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

int command_scan(char **argv);
int command_detect(char **argv);
int command_land(char **argv);

/* Each of these is a program of its own, which `alight` starts. */
int command_fly(char **argv);
int command_synth(char **argv);
int command_sweep(char **argv);
int command_label(char **argv);
int command_convert(char **argv);
int command_eval(char **argv);
int command_train(char **argv);

#endif
