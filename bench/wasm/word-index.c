// Reads a text, counts its words in a hash table, and writes a sorted report into a new folder.
// Usage: word-index INPUT FOLDER
#include <ctype.h>
#include <dirent.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUCKETS 8192

typedef struct Word {
  struct Word *next;
  int count;
  char text[];
} Word;

static Word *buckets[BUCKETS];
static size_t distinct;

static void check(int ok, const char *what) {
  if (ok) return;
  perror(what);
  exit(2);
}

static void count(const char *text) {
  uint32_t hash = 2166136261u;
  for (const char *letter = text; *letter; letter++) hash = (hash ^ (unsigned char)*letter) * 16777619u;
  Word **slot = &buckets[hash % BUCKETS];
  while (*slot && strcmp((*slot)->text, text) != 0) slot = &(*slot)->next;
  if (!*slot) {
    *slot = calloc(1, sizeof(Word) + strlen(text) + 1);
    check(*slot != NULL, "calloc");
    strcpy((*slot)->text, text);
    distinct++;
  }
  (*slot)->count++;
}

static int by_count(const void *left, const void *right) {
  const Word *a = *(Word *const *)left, *b = *(Word *const *)right;
  return a->count != b->count ? b->count - a->count : strcmp(a->text, b->text);
}

int main(int argc, char **argv) {
  if (argc != 3) return 64;
  FILE *input = fopen(argv[1], "r");
  check(input != NULL, argv[1]);
  long total = 0;
  char line[1024];
  while (fgets(line, sizeof line, input)) {
    for (char *letter = line; *letter; letter++) *letter = tolower(*letter);
    for (char *word = strtok(line, " .,\n"); word; word = strtok(NULL, " .,\n"), total++) count(word);
  }
  fclose(input);

  Word **words = malloc(distinct * sizeof *words), **end = words;
  for (int bucket = 0; bucket < BUCKETS; bucket++) {
    for (Word *word = buckets[bucket]; word; word = word->next) *end++ = word;
  }
  qsort(words, distinct, sizeof *words, by_count);

  char draft[256], final[256];
  snprintf(draft, sizeof draft, "%s/draft", argv[2]);
  snprintf(final, sizeof final, "%s/report.txt", argv[2]);
  check(mkdir(argv[2], 0777) == 0, argv[2]);
  FILE *report = fopen(draft, "w");
  check(report != NULL, draft);
  fprintf(report, "%10s\n", "");
  for (size_t rank = 0; rank < distinct; rank++) {
    fprintf(report, "%-16s %7d %8.4f%%\n", words[rank]->text, words[rank]->count, 100.0 * words[rank]->count / total);
  }
  rewind(report);
  fprintf(report, "%10ld", total);
  check(fclose(report) == 0 && rename(draft, final) == 0, final);

  struct stat status;
  check(stat(final, &status) == 0 && access(draft, F_OK) != 0, final);
  DIR *folder = opendir(argv[2]);
  for (struct dirent *entry; (entry = readdir(folder));) {
    if (entry->d_name[0] != '.') printf("%s: %lld bytes\n", entry->d_name, (long long)status.st_size);
  }
  printf("%ld words, %zu distinct, for %s\n", total, distinct, getenv("READER"));
  return 0;
}
