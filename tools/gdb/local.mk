# The extensions for GDB and LLDB, and the binding that they share.

bindingdir = $(pkgdatadir)/python
dist_binding_DATA = \
  tools/python/gompd_abi.py \
  tools/python/gompd_core.py \
  tools/python/gompd_inspect.py \
  tools/python/gompd_proc.py \
  tools/python/gompd_views.py

lldbdir = $(pkgdatadir)/lldb
dist_lldb_DATA = tools/lldb/gompd_lldb.py

gdbdir = $(pkgdatadir)/gdb
dist_gdb_DATA = tools/gdb/load.py

gdbpackagedir = $(gdbdir)/gompd_gdb
dist_gdbpackage_DATA = \
  tools/gdb/gompd_gdb/__init__.py \
  tools/gdb/gompd_gdb/activations.py \
  tools/gdb/gompd_gdb/afterwards.py \
  tools/gdb/gompd_gdb/backtrace.py \
  tools/gdb/gompd_gdb/borrowed.py \
  tools/gdb/gompd_gdb/breaks.py \
  tools/gdb/gompd_gdb/commands.py \
  tools/gdb/gompd_gdb/cpus.py \
  tools/gdb/gompd_gdb/events.py \
  tools/gdb/gompd_gdb/fortran.py \
  tools/gdb/gompd_gdb/frames.py \
  tools/gdb/gompd_gdb/guards.py \
  tools/gdb/gompd_gdb/lookups.py \
  tools/gdb/gompd_gdb/modules.py \
  tools/gdb/gompd_gdb/moves.py \
  tools/gdb/gompd_gdb/parents.py \
  tools/gdb/gompd_gdb/process.py \
  tools/gdb/gompd_gdb/returns.py \
  tools/gdb/gompd_gdb/settings.py \
  tools/gdb/gompd_gdb/step.py \
  tools/gdb/gompd_gdb/symbols.py \
  tools/gdb/gompd_gdb/unwinder.py \
  tools/gdb/gompd_gdb/views.py \
  tools/gdb/gompd_gdb/watch.py

# GDB looks for a script named after the runtime's real file.
auto_load_link = $(DESTDIR)$(runtimedir)/libgomp.so.1.0.0-gdb.py
tsan_auto_load_link = $(DESTDIR)$(runtimedir)/tsan/libgomp.so.1.0.0-gdb.py
inspect_link = $(DESTDIR)$(bindingdir)/libgompd-inspect.so
command_link = $(DESTDIR)$(gdbdir)/gompd

# The links are relative, so that the installed tree can move.
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(runtimedir)/tsan" "$(DESTDIR)$(bindingdir)" \
	  "$(DESTDIR)$(gdbdir)"
	ln -sfr "$(DESTDIR)$(gdbdir)/load.py" "$(auto_load_link)"
	ln -sfr "$(DESTDIR)$(gdbdir)/load.py" "$(tsan_auto_load_link)"
	ln -sfr "$(DESTDIR)$(runtimedir)/libgompd-inspect.so" "$(inspect_link)"
	ln -sfr "$(DESTDIR)$(bindir)/gompd" "$(command_link)"

# Users often cannot write there, and compiling at each start would take longer
# than the rest of loading.  Without Python this is merely skipped.
install-data-hook:
	-python3 -m compileall -q --invalidation-mode checked-hash \
	  -s "$(DESTDIR)" "$(DESTDIR)$(bindingdir)" "$(DESTDIR)$(gdbpackagedir)"

uninstall-local:
	rm -f "$(auto_load_link)" "$(tsan_auto_load_link)" "$(inspect_link)" \
	  "$(command_link)"
	rm -rf "$(DESTDIR)$(bindingdir)/__pycache__" \
	  "$(DESTDIR)$(lldbdir)/__pycache__" \
	  "$(DESTDIR)$(gdbpackagedir)/__pycache__"
