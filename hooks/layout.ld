/* Written by `make layout`. It gathers the code and constants that a hook needs into a few pages.
 * The kernel maps an executable 64 KiB at a time, and each such piece costs a start about 10 us.
 * A name that no longer exists is passed over, so a stale list only loses some of the gain. */

SECTIONS { .text.usual : {
    */crtbeginS.o(.text) */post.o(.text.handle .text.record_result .text.startup.main)
    */pre.o(.text.handle .text.startup.main) */rcrt1.o(.text) *:approvals.o(.text.approvals_fold
    .text.approvals_stopped_calls) *:arena.o(.text.arena_alloc .text.arena_array .text.arena_copy
    .text.arena_cstr .text.arena_free .text.arena_grow .text.arena_keep_heap .text.arena_list_room
    .text.arena_reset .text.str_list_add .text.str_list_has .text.take)
    *:arguments.o(.text.arguments_of) *:buf.o(.text.buf_add .text.buf_add_char .text.buf_add_hex
    .text.buf_add_int .text.buf_reserve .text.buf_str .text.grow) *:calls.o(.text.call_describe
    .text.call_input_digest .text.calls_find .text.calls_find_result .text.calls_find_unanswered
    .text.calls_fold .text.calls_has_input .text.calls_inform_world .text.result_describe)
    *:chain.o(.text.chain_add .text.chain_close .text.chain_commit .text.chain_open
    .text.chain_record_at .text.open_file .text.write_pending) *:changes.o(.text.changes_fold
    .text.changes_trees_of_call) *:claims.o(.text.claims_begin .text.claims_fold .text.claims_gather
    .text.claims_record .text.claims_reply) *:clock.o(.text.clock_boot_ms)
    *:clock_now.o(.text.clock_now_ms) *:clock_text.o(.text.timestamp_format .text.timestamp_parse)
    *:closing.o(.text.closing_fold) *:credentials.o(.text.credentials_check_result
    .text.credentials_fold .text.credentials_met .text.credentials_shown) *:decide.o(.text.decide)
    *:deliveries.o(.text.deliveries_fold .text.delivery_find .text.delivery_mark)
    *:draft.o(.text.draft_finish .text.draft_new) *:effects.o(.text.effects_reach
    .text.effects_write_paths) *:error.o(.text.error_set_errno .text.fatal_set_status)
    *:event.o(.text.event_parse) *:event_names.o(.text.result_status_name)
    *:fact_file.o(.text.fact_file_find .text.fact_key_bits) *:facts.o(.text.facts_close
    .text.facts_commit .text.facts_find .text.facts_open .text.facts_put .text.write_header)
    *:fields.o(.text.fields_of_input .text.visit_text* .text.walk_value) *:file.o(.text.fd_close
    .text.fd_occupy_standard_streams .text.fd_read_all .text.fd_read_at .text.fd_sync .text.fd_write
    .text.fd_write_at .text.file_exists .text.file_lock .text.file_modified_ms .text.file_open_own
    .text.file_open_regular .text.file_read .text.read_to_end) *:folders.o(.text.folders_fold
    .text.folders_recall) *:forms.o(.text.form_key .text.form_of .text.form_path_key
    .text.skip_separators .text.token_next) *:gate.o(.text.gate_call .text.gate_store_policy)
    *:guard.o(.text.guard_process) *:guards.o(.text.guards_judge) *:handover.o(.text.handover_leave)
    *:hash.o(.text.digest_bytes .text.digest_from_hex .text.digest_hex .text.digest_hex_str
    .text.hasher_add .text.hasher_finish .text.hasher_start .text.keyed_digest
    .text.keyed_digest_hex .text.random_bytes .text.sha256_hex .text.sha256_parts)
    *:haystack.o(.text.haystack_add .text.needs_met .text.needs_met_between)
    *:head_plain.o(.text.head_read_plain) *:home.o(.text.home_has_policy .text.home_load_key
    .text.home_new .text.home_path .text.home_session_path .text.read_key .text.session_folder_name
    .text.session_id_clean) *:host.o(.text.host_from_name .text.host_name .text.host_neutral
    .text.words_first .text.words_rename) *:ingest.o(.text.ingest_fold) *:json.o(.text.end_of_string
    .text.end_of_value .text.json_at .text.json_count .text.json_each .text.json_get
    .text.json_get_str .text.json_get_string .text.json_int .text.json_is .text.json_is_str
    .text.json_is_true .text.json_kind .text.json_next .text.json_next_token .text.json_pick
    .text.json_raw_string .text.json_string .text.take_value) *:json_digest.o(.text.absorb
    .text.compare_digests .text.json_digest) *:json_scan.o(.text.compare_keys .text.json_parse
    .text.json_parse_next .text.json_parse_unambiguous .text.scan .text.scan_items .text.scan_member
    .text.scan_string .text.scan_value .text.scan_word .text.skip_space)
    *:json_string.o(.text.json_plain_run .text.json_read_character .text.json_read_escape)
    *:json_write.o(.text.begin_value .text.json_close_array .text.json_close_object
    .text.json_open_array .text.json_open_object .text.json_put_int .text.json_put_raw
    .text.json_put_some .text.json_put_str .text.json_put_text .text.json_quote
    .text.json_string_is_clean .text.separate) *:keep.o(.text.keep_judge .text.keep_mark_unsaved)
    *:keeping.o(.text.keeping_after_call .text.keeping_finish)
    *:keeping_call.o(.text.keeping_before_call .text.keeping_open_call) *:kinds.o(.text.is_among
    .text.kind_is .text.kind_name .text.outcome_is .text.outcome_name) *:ledger.o(.text.ledger_close
    .text.ledger_commit .text.ledger_open .text.lock_session) *:lines.o(.text.lines_close
    .text.lines_next .text.lines_open) *:map.o(.text.map_find .text.map_put .text.slot_for)
    *:matcher.o(.text.add_call .text.matcher_texts) *:mcp.o(.text.mcp_arguments)
    *:packs.o(.text.packs_hasher .text.packs_image) *:past_call.o(.text.past_call_read)
    *:path.o(.text.path_eq .text.path_join .text.path_name .text.path_parent .text.path_real
    .text.path_resolve .text.path_within .text.step_into) *:pattern.o(.text.patterns_new)
    *:pause.o(.text.pause_end_ms) *:payload.o(.text.payload_get .text.payload_path
    .text.payload_read .text.payload_text .text.share_settings) *:places.o(.text.base_folder
    .text.environment .text.place_state .text.place_user_home .text.place_user_policy)
    *:places_managed.o(.text.place_managed) *:policy.o(.text.policy_digest .text.policy_load
    .text.policy_problem .text.policy_release .text.policy_state_folder)
    *:profile.o(.text.read_event .text.recognise) *:project.o(.text.add_if_there .text.add_root
    .text.enter .text.policy_request_in .text.project_assume .text.project_files_find
    .text.project_locate .text.project_recall .text.project_roots .text.really_within
    .text.search_up) *:provenance.o(.text.provenance_distrusts .text.provenance_gather
    .text.provenance_judge .text.provenance_mark_result .text.provenance_record)
    *:reader.o(.text.record_read_at) *:reconcile.o(.text.reconcile_result .text.reconcile_run)
    *:record.o(.text.record_body .text.record_head .text.record_is .text.record_name
    .text.record_parse .text.record_parse_head .text.record_parse_members
    .text.record_tells_of_unread .text.record_was_refused) *:recording.o(.text.hook_commit
    .text.hook_draft .text.hook_open_session) *:redact.o(.text.redact)
    *:repair.o(.text.repair_look_for_hole) *:reply.o(.text.reply_carries_context
    .text.reply_put_neutral .text.reply_render) *:repo.o(.text.repo_find)
    *:result.o(.text.result_lean .text.tool_result_from .text.trim) *:retry.o(.text.retry_judge)
    *:rules.o(.text.rules_judge) *:ruling.o(.text.ruling_strictest .text.ruling_write_findings
    .text.ruling_write_summary) *:run.o(.text.hook_main .text.hook_tell_policy_problem)
    *:secret_context.o(.text.secrets_in_field) *:secret_names.o(.text.kind_of
    .text.secret_name_kind) *:secret_shapes.o(.text.secrets_by_shape)
    *:secret_words.o(.text.secrets_after_word) *:secrets.o(.text.find_in_plain_text
    .text.secrets_cover .text.secrets_find) *:session.o(.text.fold .text.mark_is_in_ledger
    .text.open_ledger .text.session_append .text.session_close .text.session_commit
    .text.session_fact .text.session_fact_record .text.session_is_empty .text.session_note
    .text.session_open) *:settings.o(.text.policy_locks .text.policy_locks_mode
    .text.policy_managed_redaction .text.policy_names .text.policy_observes .text.policy_pack_is_off
    .text.policy_setting .text.settings_merge) *:sightings.o(.text.note_echo .text.note_input
    .text.note_input_field .text.note_key .text.note_path) *:str.o(.text.str_contains .text.str_eat
    .text.str_ends .text.str_ends_in .text.str_eq_nocase .text.str_find .text.str_find_char
    .text.str_find_last_char .text.str_has_char .text.str_hash .text.str_in .text.str_in_nocase
    .text.str_next .text.str_to_int .text.str_trim .text.str_without_bom)
    *:subject.o(.text.subject_analyse .text.subject_parts) *:tags.o(.text.tags_describe
    .text.tags_make) *:tail.o(.text.tail_find .text.tip_of) *:tool_names.o(.text.tool_call_from
    .text.tool_rename_fields) *:tool_verbs.o(.text.name_next_word) *:tools.o(.text.files_of
    .text.named_field .text.tool_command .text.tool_files .text.tool_parts)
    *:trail.o(.text.trail_add) *:usage.o(.text.usage_fold) *:utf8.o(.text.utf8_decode
    .text.utf8_encode) *:value.o(.text.value_lists) *:values.o(.text.fold_result .text.values_fold
    .text.values_reads_download) *:values_tools.o(.text.note_hosts_result)
    *:vocabulary.o(.text.name_ends_in .text.name_is_content .text.name_is_paging
    .text.tool_is_hosts_own) *:walk.o(.text.walk_new .text.walk_spend) *:world.o(.text.home_around
    .text.world_holds_home .text.world_in_session .text.world_new .text.world_stored
    .text.world_write) *libc.a:_exit.o(.text) *libc.a:access.o(.text) *libc.a:alarm.o(.text)
    *libc.a:brk.o(.text) *libc.a:bsd-_setjmp.o(.text) *libc.a:clock_gettime.o(.text)
    *libc.a:close.o(.text) *libc.a:ctype-info.o(.text) *libc.a:cxa_atexit.o(.text)
    *libc.a:dl-debug.o(.text) *libc.a:dl-early_allocate.o(.text) *libc.a:dl-find_object.o(.text)
    *libc.a:dl-load.o(.text) *libc.a:dl-lookup.o(.text*) *libc.a:dl-object.o(.text*)
    *libc.a:dl-origin.o(.text) *libc.a:dl-reloc-static-pie.o(.text) *libc.a:dl-reloc.o(.text)
    *libc.a:dl-setup_hash.o(.text*) *libc.a:dl-support.o(.text) *libc.a:dl-tls.o(.text)
    *libc.a:dl-tls_init_tp.o(.text) *libc.a:dl-tunables.o(.text) *libc.a:elision-conf.o(.text)
    *libc.a:errno-loc.o(.text) *libc.a:fdatasync.o(.text) *libc.a:flock.o(.text)
    *libc.a:fstat64.o(.text) *libc.a:fstatat64.o(.text) *libc.a:getentropy.o(.text)
    *libc.a:getenv.o(.text) *libc.a:getrandom.o(.text) *libc.a:getrlimit64.o(.text)
    *libc.a:init-first.o(.text) *libc.a:init-misc.o(.text) *libc.a:libc-start.o(.text)
    *libc.a:libc-tls.o(.text) *libc.a:libc_early_init.o(.text) *libc.a:libc_sigaction.o(.text)
    *libc.a:lstat64.o(.text) *libc.a:malloc.o(.text) *libc.a:memchr-avx2.o(.text.avx)
    *libc.a:memchr-evex.o(.text.evex) *libc.a:memchr.o(.text) *libc.a:memcmp-avx2-movbe.o(.text.avx)
    *libc.a:memcmp-evex-movbe.o(.text.evex) *libc.a:memcmp.o(.text) *libc.a:memcpy.o(.text)
    *libc.a:memmove-avx512-unaligned-erms.o(.text.evex512)
    *libc.a:memmove-evex-unaligned-erms.o(.text.evex) *libc.a:memmove.o(.text)
    *libc.a:mempcpy.o(.text) *libc.a:memrchr-avx2.o(.text.avx) *libc.a:memrchr-evex.o(.text.evex)
    *libc.a:memrchr.o(.text) *libc.a:memset-avx2-unaligned-erms.o(.text.avx)
    *libc.a:memset-avx512-unaligned-erms.o(.text.evex512)
    *libc.a:memset-evex-unaligned-erms.o(.text.evex) *libc.a:memset.o(.text)
    *libc.a:mprotect.o(.text) *libc.a:msort.o(.text) *libc.a:open64.o(.text) *libc.a:poll.o(.text)
    *libc.a:pread64.o(.text) *libc.a:pthread_mutex_*lock.o(.text*)
    *libc.a:pthread_mutex_conf.o(.text) *libc.a:pthread_sigmask.o(.text) *libc.a:pwrite64.o(.text)
    *libc.a:rawmemchr.o(.text) *libc.a:read.o(.text) *libc.a:readlink.o(.text) *libc.a:sbrk.o(.text)
    *libc.a:setjmp.o(.text) *libc.a:sigaction.o(.text) *libc.a:sigaltstack.o(.text)
    *libc.a:sigjmp.o(.text) *libc.a:signal.o(.text) *libc.a:sigprocmask.o(.text)
    *libc.a:stat64.o(.text) *libc.a:stpcpy.o(.text) *libc.a:strcasecmp.o(.text)
    *libc.a:strcasecmp_l.o(.text) *libc.a:strcat.o(.text) *libc.a:strchr-avx2.o(.text.avx)
    *libc.a:strchr-evex.o(.text.evex) *libc.a:strchr.o(.text) *libc.a:strchrnul.o(.text)
    *libc.a:strcmp-avx2.o(.text.avx) *libc.a:strcmp-evex.o(.text* .text.evex)
    *libc.a:strcmp.o(.text) *libc.a:strcpy.o(.text) *libc.a:strcspn.o(.text) *libc.a:strdup.o(.text)
    *libc.a:strlen-avx2.o(.text.avx) *libc.a:strlen-evex.o(.text.evex) *libc.a:strlen.o(.text)
    *libc.a:strncase.o(.text) *libc.a:strncase_l.o(.text) *libc.a:strncmp-avx2.o(.text.avx)
    *libc.a:strncmp-evex.o(.text.evex) *libc.a:strncmp.o(.text) *libc.a:strncpy.o(.text)
    *libc.a:strnlen.o(.text) *libc.a:strpbrk.o(.text) *libc.a:strrchr-avx2.o(.text.avx)
    *libc.a:strrchr-evex.o(.text.evex) *libc.a:strrchr.o(.text) *libc.a:strsep.o(.text)
    *libc.a:strspn.o(.text) *libc.a:strstr.o(.text) *libc.a:wcscpy.o(.text) *libc.a:wcslen.o(.text)
    *libc.a:wcsnlen.o(.text) *libc.a:wmemchr.o(.text) *libc.a:wmemcmp.o(.text)
    *libc.a:wmemset.o(.text) *libcrypto.a:libcrypto-lib-cpuid.o(.text)
    *libcrypto.a:libcrypto-lib-sha256-x86_64.o(.text) *libcrypto.a:libcrypto-lib-sha256.o(.text)
    *libcrypto.a:libcrypto-lib-x86_64cpuid.o(.text) *libyaml.a:api.o(.text)
    *:arena.o(.text.arena_format) *:arguments.o(.text.add .text.argument_kind_name
    .text.argument_with_value* .text.arguments_write) *:buf.o(.text.buf_vformat)
    *:calls.o(.text.open_call_add .text.open_call_ends .text.open_call_find
    .text.open_call_is_scanned .text.open_calls_take_sightings) *:changes.o(.text.add_trees)
    *:clock.o(.text.clock_steady_ms) *:copies.o(.text.copies_settle)
    *:effects.o(.text.effects_add_file .text.effects_add_path .text.shell_analyse)
    *:error.o(.text.error_set) *:expand.o(.text.expand .text.expand_word)
    *:fact_file.o(.text.fact_file_open) *:field.o(.text.field_concat .text.field_join
    .text.field_skip .text.fields_add) *:field_paths.o(.text.field_path_find .text.field_path_note)
    *:fields.o(.text.fields_of_output) *:files.o(.text.run_files) *:forms.o(.text.has_file_extension
    .text.has_scheme .text.is_ip_address .text.text_mentions) *:guard_paths.o(.text.guard_for_path
    .text.is_among_programs .text.is_named_as_ours .text.look_for_moved_policy .text.mentions
    .text.sweeps .text.touches .text.touches_executable .text.touches_in_home .text.touches_linked)
    *:hash.o(.text.sha256) *:host.o(.text.host_of_program) *:index.o(.text.first_from
    .text.index_find .text.index_list) *:index_file.o(.text.index_close .text.index_name
    .text.index_open .text.index_save .text.index_unlock .text.make_batch .text.read_file .text.take
    .text.take_text) *:json_string.o(.text.read_code_unit) *:json_write.o(.text.json_put_key
    .text.json_put_list .text.json_written) *:keep.o(.text.keep_discard_of)
    *:keeping.o(.text.catch_up .text.is_own_result .text.keeping_main_root .text.keeping_may_scan
    .text.keeping_new .text.keeping_scan .text.keeping_site .text.look_at_named .text.needs_scan
    .text.settle_call) *:keeping_call.o(.text.add_target .text.keeping_root_around
    .text.runs_in_background) *:keeping_facts.o(.text.keeping_note_facts)
    *:lineage.o(.text.ancestor_head .text.lineage_close .text.lineage_open)
    *:look.o(.text.beneath_close .text.beneath_open .text.beneath_parent .text.look_close
    .text.look_means_absent .text.look_new) *:matcher.o(.text.add_path .text.from_home
    .text.next_scalar) *:operands.o(.text.add .text.add_path .text.command_has .text.command_verb_at
    .text.command_word .text.operands_of .text.path_effect_use)
    *:operands_packages.o(.text.operands_add_packages) *:options.o(.text.add_option .text.add_word
    .text.describe .text.run_canonical .text.run_option .text.run_option_taking
    .text.run_read_words) *:parse.o(.text.at_list_end .text.next_keyword .text.parse_command
    .text.parse_line .text.parse_pipeline .text.tree_parse) *:parse_redirect.o(.text.parse_redirect)
    *:parse_word.o(.text.parse_word .text.take_piece .text.take_quoted_piece .text.take_text)
    *:parser.o(.text.parser_eat .text.parser_new .text.parser_skip_blanks .text.parser_within
    .text.tree_assignment_length .text.tree_name_length) *:past_call.o(.text.past_call_analyse)
    *:patch.o(.text.finish_file .text.patch_files) *:path.o(.text.path_is_windows)
    *:paths.o(.text.folded .text.is_git_data* .text.walk_in_other_worktree .text.walk_locate
    .text.walk_touch .text.whole_folder) *:project.o(.text.look_around .text.plain_root_around
    .text.project_around .text.project_repository_around) *:provenance.o(.text.report)
    *:reach.o(.text.run_note_reach) *:redact.o(.text.redaction_marker_length)
    *:repo.o(.text.read_head .text.repo_branch .text.repo_head .text.repo_worktrees)
    *:rules.o(.text.fits_path) *:run.o(.text.run_command .text.run_mark_path .text.run_touch_as
    .text.walk_command) *:scope.o(.text.scope_restore .text.scope_save)
    *:secret_context.o(.text.last_name .text.secrets_after_separator .text.secrets_in_call
    .text.without_gap) *:secret_files.o(.text.walk_names_secret)
    *:secret_path.o(.text.path_is_secret .text.path_original)
    *:secret_stdin.o(.text.secrets_in_here_string) *:secret_values.o(.text.secrets_quote_length
    .text.secrets_skip_blanks) *:secrets.o(.text.run_follow_secrets .text.secrets_is_escape
    .text.secrets_run) *:settings.o(.text.keep_settings .text.keep_skips)
    *:settings_paths.o(.text.matches .text.settings_host) *:sightings.o(.text.note_form
    .text.note_tokens .text.note_value .text.projection_name .text.sighting_field
    .text.sighting_in_text .text.sighting_of .text.sighting_of_field) *:sources.o(.text.search_close
    .text.search_field_path .text.search_index .text.search_open) *:store.o(.text.kept_close
    .text.kept_open .text.kept_path) *:str.o(.text.hex_value .text.str_compare)
    *:survey.o(.text.lose_below .text.survey_lone .text.tree_survey .text.tree_survey_path
    .text.walk_new) *:table.o(.text.row_find .text.row_of_program .text.row_option)
    *:tags.o(.text.find_observed .text.first_characters .text.keys_of .text.within)
    *:take_in.o(.text.ask_git .text.tree_take_in) *:tools.o(.text.add_file .text.edit_of
    .text.tool_paths) *:tree.o(.text.checkout_of_folder .text.tree_budget_ms .text.tree_checkout
    .text.tree_close .text.tree_is_slow .text.tree_open .text.tree_relative .text.tree_save
    .text.tree_update) *:unknown.o(.text.program_name) *:untouched.o(.text.untouched_paths)
    *:utf8.o(.text.utf8_take) *:values_shell.o(.text.note_output_field .text.note_shell_result)
    *:values_tools.o(.text.note_hosts_field) *:vocabulary.o(.text.name_is_id .text.name_is_path
    .text.name_is_url) *:walk.o(.text.gather .text.walk_node .text.walk_text)
    *:world.o(.text.look_for_links .text.world_affirms .text.world_answer .text.world_ask
    .text.world_home_for .text.world_real) *libc.a:genops.o(.text) *libc.a:mmap64.o(.text)
    *libc.a:munmap.o(.text) *libc.a:strchrnul-avx2.o(.text.avx) *libc.a:strchrnul-evex.o(.text.evex)
    *libc.a:strnlen-avx2.o(.text.avx) *libc.a:strnlen-evex.o(.text.evex) *libc.a:strops.o(.text)
    *libc.a:vfprintf-internal.o(.text) *libc.a:vsnprintf.o(.text) *libc.a:vsnprintf_chk.o(.text)
    *:arena.o(.text.arena_lowercase) *:databases.o(.text.run_database .text.run_find_statements)
    *:expand.o(.text.add_cells .text.add_field* .text.emit_field .text.expand_braces*
    .text.expand_whole .text.find_braces*) *:field.o(.text.field_under .text.fields_skip)
    *:fields.o(.text.is_block) *:files.o(.text.pass_through*) *:folders.o(.text.folders_of)
    *:forms.o(.text.carries_on .text.url_key_host) *:git.o(.text.run_git)
    *:matcher.o(.text.matcher_test) *:parse_redirect.o(.text.parse_pending_texts)
    *:path.o(.text.path_current) *:paths.o(.text.in_temp .text.is_device .text.temp_folder_around*
    .text.walk_absolute) *:pattern.o(.text.patterns_release .text.patterns_test)
    *:regex.o(.text.allocate .text.leave_to_arena .text.regex_compile .text.regex_find
    .text.regex_test) *:rules.o(.text.item_could_match* .text.matches_call .text.matches_command)
    *:run.o(.text.run_mark .text.run_note_source .text.run_rehearses .text.run_touch)
    *:secret_context.o(.text.secrets_in_fallback) *:secret_files.o(.text.walk_holds_secret)
    *:secret_shapes.o(.text.secrets_in_webhook) *:secret_stdin.o(.text.secrets_after_echo
    .text.take_argument) *:session.o(.text.session_record_at) *:shells.o(.text.run_follow_options)
    *:sightings.o(.text.note_grep_line) *:str.o(.text.str_eat_nocase .text.str_starts_one_of)
    *:tags.o(.text.find_given .text.in_text) *:text_tools.o(.text.run_text)
    *:unknown.o(.text.run_unknown) *:values_shell.o(.text.note_listed) *:walk.o(.text.is_socket*
    .text.walk_apart .text.walk_descend) *:world.o(.text.look_for_worktree .text.world_worktree)
    *libc.a:getcwd.o(.text) *libpcre2-8.a:libpcre2_8_la-pcre2_auto_possess.o(.text)
    *libpcre2-8.a:libpcre2_8_la-pcre2_compile.o(.text)
    *libpcre2-8.a:libpcre2_8_la-pcre2_context.o(.text)
    *libpcre2-8.a:libpcre2_8_la-pcre2_match.o(.text)
    *libpcre2-8.a:libpcre2_8_la-pcre2_match_data.o(.text)
    *libpcre2-8.a:libpcre2_8_la-pcre2_string_utils.o(.text)
    *libpcre2-8.a:libpcre2_8_la-pcre2_study.o(.text)
} } INSERT BEFORE .text;

SECTIONS { .rodata.rare : {
    *:keys*.o(.rodata*) *packs.o(.rodata.snapshot)
} } INSERT AFTER .rodata;

SECTIONS { .rodata.usual : {
    *libhooktally.a:*(.rodata*) *libc.a:cxa_atexit.o(.rodata*) *libc.a:dl-find_object.o(.rodata*)
    *libc.a:dl-load.o(.rodata*) *libc.a:dl-lookup.o(.rodata*) *libc.a:dl-origin.o(.rodata*)
    *libc.a:dl-reloc-static-pie.o(.rodata*) *libc.a:dl-reloc.o(.rodata*)
    *libc.a:dl-setup_hash.o(.rodata*) *libc.a:dl-support.o(.rodata*) *libc.a:dl-tls.o(.rodata*)
    *libc.a:dl-tunables.o(.rodata*) *libc.a:fstat64.o(.rodata*) *libc.a:init-misc.o(.rodata*)
    *libc.a:libc-start.o(.rodata*) *libc.a:libc-tls.o(.rodata*) *libc.a:malloc.o(.rodata*)
    *libc.a:msort.o(.rodata*) *libcrypto.a:libcrypto-lib-cpuid.o(.rodata*)
    *libcrypto.a:libcrypto-lib-sha256.o(.rodata*) *libyaml.a:api.o(.rodata*)
} } INSERT BEFORE .rodata;

SECTIONS { .bss.rare : {
    *(.bss.spare_stack*) *libc.a:pthread_keys.o(.bss)
} } INSERT AFTER .bss;
