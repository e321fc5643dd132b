/* Reading the headers and dynamic tables of a loaded ELF file.  */

#include <elf.h>
#include <string.h>

#include "image.h"

#define PAGE_SIZE 4096

/* Limits, each some ten times what a libgomp has.  */
#define MAX_CODE_OFFSET (8 << 20)
#define MAX_SEGMENTS 128
#define MAX_DYNAMIC_ENTRIES 512
#define MAX_HASH_CHAIN 256
#define MAX_VERSIONS 512
#define MAX_RELOCATIONS_SIZE (1 << 20)
#define MAX_SYMBOL_NAME 64

/* The size of the structure ElfNN_TYPE, and the MEMBER of one at BYTES.  */
#define ELF_SIZE(image, type)                                                 \
  ((image)->pointer_size == 8 ? sizeof (Elf64_##type) : sizeof (Elf32_##type))
#define MEMBER_AT(bytes, type, member)                                        \
  little_endian ((bytes) + offsetof (type, member), sizeof ((type *)0)->member)
#define ELF_MEMBER(image, bytes, type, member)                                \
  ((image)->pointer_size == 8 ? MEMBER_AT (bytes, Elf64_##type, member)       \
                              : MEMBER_AT (bytes, Elf32_##type, member))

uint64_t
little_endian (const unsigned char *bytes, size_t size)
{
  uint64_t value = 0;
  while (size)
    value = value << 8 | bytes[--size];
  return value;
}

static ompd_rc_t
find_header (const struct target *target, ompd_addr_t address,
             ompd_addr_t *header)
{
  *header = address - address % PAGE_SIZE;
  for (; *header && address - *header < MAX_CODE_OFFSET; *header -= PAGE_SIZE)
    {
      /* There may be unreadable gaps between segments.  */
      char magic[SELFMAG];
      ompd_rc_t rc = read_bytes (target, *header, sizeof magic, magic);
      REQUIRE (rc != ompd_rc_stale_handle, rc);
      if (rc == ompd_rc_ok && memcmp (magic, ELFMAG, SELFMAG) == 0)
        return ompd_rc_ok;
    }
  return ompd_rc_incompatible;
}

/* Read the COUNT program headers at ADDRESS.  */
static ompd_rc_t
load_segments (const struct target *target, ompd_addr_t address, size_t count,
               struct image *image, ompd_addr_t *dynamic)
{
  bool has_start = false;
  for (size_t i = 0; i < count; i++, address += ELF_SIZE (image, Phdr))
    {
      unsigned char segment[sizeof (Elf64_Phdr)];
      TRY (read_bytes (target, address, ELF_SIZE (image, Phdr), segment));
      uint64_t start = ELF_MEMBER (image, segment, Phdr, p_vaddr);
      uint64_t size = ELF_MEMBER (image, segment, Phdr, p_memsz);
      switch (ELF_MEMBER (image, segment, Phdr, p_type))
        {
        case PT_LOAD:
          if (!has_start && ELF_MEMBER (image, segment, Phdr, p_offset) == 0)
            {
              image->bias = image->start - start;
              has_start = true;
            }
          image->end = start + size;
          break;
        case PT_DYNAMIC:
          *dynamic = start;
          break;
        case PT_TLS:
          image->tls_size = size;
          break;
        case PT_GNU_RELRO:
          image->relro_start = start;
          image->relro_end = start + size;
          break;
        default:
          break;
        }
    }
  image->end = has_start ? image->end + image->bias : 0;
  image->relro_start += image->bias;
  image->relro_end += image->bias;
  return ompd_rc_ok;
}

/* Read the program headers of the file that has HEADER, and code at ADDRESS.
   HEADER gives only their offset in the file.  If patchelf has moved them to a
   later segment, as in Python's wheels, they are some pages further on.  */
static ompd_rc_t
find_segments (const struct target *target, const unsigned char *header,
               ompd_addr_t address, struct image *image, ompd_addr_t *dynamic)
{
  ompd_addr_t table = image->start + ELF_MEMBER (image, header, Ehdr, e_phoff);
  size_t count = ELF_MEMBER (image, header, Ehdr, e_phnum);
  REQUIRE (count <= MAX_SEGMENTS, ompd_rc_incompatible);
  bool is_moved = table - image->start >= PAGE_SIZE;
  for (uint64_t gap = 0; gap < MAX_CODE_OFFSET; gap += PAGE_SIZE)
    {
      struct image candidate = *image;
      *dynamic = 0;
      ompd_rc_t rc
          = load_segments (target, table + gap, count, &candidate, dynamic);
      if (rc == ompd_rc_ok && image_contains (&candidate, address)
          && (*dynamic || !is_moved))
        {
          *image = candidate;
          return ompd_rc_ok;
        }
      if (!is_moved || rc == ompd_rc_stale_handle)
        return rc == ompd_rc_ok ? ompd_rc_incompatible : rc;
    }
  return ompd_rc_device_read_error;
}

static ompd_rc_t
load_dynamic_section (const struct target *target, ompd_addr_t address,
                      struct image *image)
{
  for (int i = 0; i < MAX_DYNAMIC_ENTRIES; i++)
    {
      unsigned char entry[sizeof (Elf64_Dyn)];
      size_t size = ELF_SIZE (image, Dyn);
      TRY (read_bytes (target, address + i * size, size, entry));
      uint64_t tag = ELF_MEMBER (image, entry, Dyn, d_tag);
      uint64_t value = ELF_MEMBER (image, entry, Dyn, d_un);
      /* glibc relocates some of the addresses in place, and musl none.  */
      ompd_addr_t table
          = image_contains (image, value) ? value : value + image->bias;
      if (tag == DT_NULL)
        return ompd_rc_ok;
      if (tag == DT_SYMTAB)
        image->symbols = table;
      else if (tag == DT_STRTAB)
        image->strings = table;
      else if (tag == DT_GNU_HASH)
        image->gnu_hash = table;
      else if (tag == DT_HASH)
        image->hash = table;
      else if (tag == DT_VERDEF)
        image->versions = table;
      else if (tag == DT_RELA || tag == DT_REL)
        image->relocations = table;
      else if (tag == DT_RELASZ || tag == DT_RELSZ)
        image->relocations_size = value;
    }
  return ompd_rc_incompatible;
}

ompd_rc_t
load_image (const struct target *target, ompd_addr_t address,
            struct image *image)
{
  unsigned char header[sizeof (Elf64_Ehdr)];
  *image = (struct image){ 0 };
  TRY (find_header (target, address, &image->start));
  TRY (read_bytes (target, image->start, sizeof header, header));
  image->pointer_size = header[EI_CLASS] == ELFCLASS64 ? 8 : 4;
  if (header[EI_DATA] != ELFDATA2LSB)
    return ompd_rc_ok;
  image->machine = (int)ELF_MEMBER (image, header, Ehdr, e_machine);

  ompd_addr_t dynamic;
  TRY (find_segments (target, header, address, image, &dynamic));
  return dynamic ? load_dynamic_section (target, dynamic + image->bias, image)
                 : ompd_rc_ok;
}

/* Read the string at OFFSET in the image's table, cut to fit SIZE bytes.  */
static ompd_rc_t
read_name (const struct target *target, const struct image *image,
           uint64_t offset, char *name, size_t size)
{
  ompd_addr_t address = image->strings + offset;
  memset (name, 0, size);
  /* The next page may not be there, unless the string goes on into it.  */
  size_t before_page_end = PAGE_SIZE - address % PAGE_SIZE;
  TRY (read_bytes (target, address, MIN (size - 1, before_page_end), name));
  return strlen (name) == before_page_end
             ? read_bytes (target, address, size - 1, name)
             : ompd_rc_ok;
}

/* Set *ADDRESS to that of the symbol INDEX, if that defines NAME.  */
static ompd_rc_t
match_symbol (const struct target *target, const struct image *image,
              uint64_t index, const char *name, ompd_addr_t *address)
{
  unsigned char symbol[sizeof (Elf64_Sym)];
  char found[MAX_SYMBOL_NAME];
  size_t size = ELF_SIZE (image, Sym);
  TRY (read_bytes (target, image->symbols + index * size, size, symbol));
  TRY (read_name (target, image, ELF_MEMBER (image, symbol, Sym, st_name),
                  found, sizeof found));
  if (strcmp (found, name) == 0
      && ELF_MEMBER (image, symbol, Sym, st_shndx) != SHN_UNDEF)
    *address = image->bias + ELF_MEMBER (image, symbol, Sym, st_value);
  return ompd_rc_ok;
}

/* Read item INDEX of the array of 32-bit words at TABLE.  */
static ompd_rc_t
read_word (const struct target *target, ompd_addr_t table, uint64_t index,
           uint64_t *value)
{
  return read_integer (target, table + 4 * index, 4, value);
}

static ompd_rc_t
search_gnu_hash (const struct target *target, const struct image *image,
                 const char *name, ompd_addr_t *address)
{
  uint32_t hash = 5381;
  for (const char *c = name; *c; c++)
    hash = hash * 33 + *c;
  uint64_t bucket_count, first_symbol, filter_size, index, link = 0;
  TRY (read_word (target, image->gnu_hash, 0, &bucket_count));
  TRY (read_word (target, image->gnu_hash, 1, &first_symbol));
  TRY (read_word (target, image->gnu_hash, 2, &filter_size));
  EXPECT (bucket_count != 0);
  ompd_addr_t buckets
      = image->gnu_hash + 16 + filter_size * image->pointer_size;
  TRY (read_word (target, buckets, hash % bucket_count, &index));
  /* The low bit of a link marks the end of its chain.  */
  for (int i = 0; index && !(link & 1) && i < MAX_HASH_CHAIN; i++, index++)
    {
      TRY (read_word (target, buckets, bucket_count + index - first_symbol,
                      &link));
      if ((link | 1) == (hash | 1))
        TRY (match_symbol (target, image, index, name, address));
    }
  return ompd_rc_ok;
}

static ompd_rc_t
search_sysv_hash (const struct target *target, const struct image *image,
                  const char *name, ompd_addr_t *address)
{
  uint32_t hash = 0;
  for (const char *c = name; *c; c++)
    {
      hash = (hash << 4) + *c;
      hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
  uint64_t bucket_count, index;
  TRY (read_word (target, image->hash, 0, &bucket_count));
  EXPECT (bucket_count != 0);
  TRY (read_word (target, image->hash, 2 + hash % bucket_count, &index));
  for (int i = 0; index && i < MAX_HASH_CHAIN; i++)
    {
      TRY (match_symbol (target, image, index, name, address));
      TRY (read_word (target, image->hash, 2 + bucket_count + index, &index));
    }
  return ompd_rc_ok;
}

ompd_rc_t
find_export (const struct target *target, const struct image *image,
             const char *name, ompd_addr_t *address)
{
  *address = 0;
  return image->gnu_hash ? search_gnu_hash (target, image, name, address)
         : image->hash   ? search_sysv_hash (target, image, name, address)
                         : ompd_rc_ok;
}

ompd_rc_t
find_newest_version (const struct target *target, const struct image *image,
                     char *newest)
{
  *newest = '\0';
  ompd_addr_t address = image->versions;
  for (int i = 0; address && i < MAX_VERSIONS; i++)
    {
      /* These structures are the same in both classes of file.  */
      unsigned char version[sizeof (Elf64_Verdef)];
      char name[MAX_VERSION_NAME];
      uint64_t offset;
      TRY (read_bytes (target, address, sizeof version, version));
      TRY (read_word (target,
                      address + MEMBER_AT (version, Elf64_Verdef, vd_aux), 0,
                      &offset));
      TRY (read_name (target, image, offset, name, sizeof name));
      /* As text, "10" comes before "9".  But every such number is followed by
         a dot, so a second digit shows a release later than any we know.  */
      if (strncmp (name, "GOMP_", 5) == 0 && name[5] >= '1' && name[5] <= '9'
          && (name[6] != '.' || strcmp (name, newest) > 0))
        memcpy (newest, name, sizeof name);
      uint64_t next = MEMBER_AT (version, Elf64_Verdef, vd_next);
      address = next && (!*newest || newest[6] == '.') ? address + next : 0;
    }
  return ompd_rc_ok;
}

ompd_rc_t
check_relocations (const struct target *target, const struct image *image,
                   ompd_addr_t slot, bool *is_tls_slot, bool *consistent)
{
  /* The 32-bit CPU that we know keeps no addends in its relocations.  */
  bool has_addends = image->pointer_size == 8;
  size_t size = has_addends ? sizeof (Elf64_Rela) : sizeof (Elf32_Rel);
  bool is_arm = image->machine == EM_AARCH64;
  uint64_t relative = is_arm ? R_AARCH64_RELATIVE : R_X86_64_RELATIVE;
  uint64_t tls_offset = is_arm        ? R_AARCH64_TLS_TPREL
                        : has_addends ? R_X86_64_TPOFF64
                                      : R_386_TLS_TPOFF;
  EXPECT (image->relocations_size <= MAX_RELOCATIONS_SIZE);
  *is_tls_slot = false;
  *consistent = true;
  for (uint64_t i = 0; i < image->relocations_size / size; i++)
    {
      unsigned char entry[sizeof (Elf64_Rela)];
      TRY (read_bytes (target, image->relocations + i * size, size, entry));
      ompd_addr_t place
          = image->bias + ELF_MEMBER (image, entry, Rel, r_offset);
      uint64_t info = ELF_MEMBER (image, entry, Rel, r_info), value;
      *is_tls_slot |= info == tls_offset && place == slot;
      if (!has_addends || info != relative || place < image->relro_start
          || place >= image->relro_end)
        continue;
      /* A debugger may look before the dynamic linker has relocated it.  */
      uint64_t addend = MEMBER_AT (entry, Elf64_Rela, r_addend);
      TRY (read_integer (target, place, 8, &value));
      *consistent
          &= value == image->bias + addend || value == addend || !value;
    }
  return ompd_rc_ok;
}
