/*!
 * Adapted from `queries/tags.scm` in these packages, whose other 200 MB are not needed:
 *
 * tree-sitter-ruby 0.23.1, Copyright (c) 2016 Rob Rix
 * tree-sitter-php 0.24.2, Copyright (c) 2017 Josh Vera, GitHub;
 *   Copyright (c) 2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White
 * tree-sitter-c-sharp 0.24.0, Copyright (c) 2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors
 * tree-sitter-rust 0.24.0, Copyright (c) 2017 Maxim Sokolov
 * tree-sitter-cpp 0.23.4, Copyright (c) 2014 Max Brunsfeld
 *
 * Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
 * associated documentation files (the "Software"), to deal in the Software without restriction, including
 * without limitation the rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
 * copies of the Software, and to permit persons to whom the Software is furnished to do so, subject to the
 * following conditions: The above copyright notice and this permission notice shall be included in all
 * copies or substantial portions of the Software. THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY
 * KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A
 * PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR
 * ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
 * OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
 */
import type { TaggedLanguage } from '../../syntax/languages.js';

// The makers' patterns for comments, namespaces, fields and uses of types are left out, since nothing calls
// those. So are Ruby's and PHP's constructors: an edit to one then counts as an edit to its class.

const RUBY = `
([(method name: (_) @name) (singleton_method name: (_) @name)] @definition.method (#not-eq? @name "initialize"))
(alias name: (_) @name) @definition.method
(setter (identifier) @ignore)
(method name: (identifier) @ignore)
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @definition.module
(call method: (identifier) @name) @reference.call
([(identifier) (constant)] @name @reference.call (#is-not? local))

; Added
(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(optional_parameter name: (identifier) @local)
(keyword_parameter name: (identifier) @local)
(left_assignment_list (identifier) @local)
(assignment left: (identifier) @local)
(operator_assignment left: (identifier) @local)
`;

const PHP = `
(interface_declaration name: (name) @name) @definition.interface
(trait_declaration name: (name) @name) @definition.interface
(class_declaration name: (name) @name) @definition.class
(function_definition name: (name) @name) @definition.function
((method_declaration name: (name) @name) @definition.function (#not-eq? @name "__construct"))
(object_creation_expression (qualified_name (name) @name)) @reference.class
(function_call_expression function: (qualified_name (name) @name)) @reference.call
(scoped_call_expression name: (name) @name) @reference.call
(member_call_expression name: (name) @name) @reference.call

; Added
(enum_declaration name: (name) @name) @definition.class
(method_declaration name: (name) @name !body) @definition.signature
(object_creation_expression (name) @name) @reference.class
(function_call_expression function: (name) @name) @reference.call
(nullsafe_member_call_expression name: (name) @name) @reference.call
`;

const C_SHARP = `
(class_declaration name: (identifier) @name) @definition.class
(interface_declaration name: (identifier) @name) @definition.interface
(method_declaration name: (identifier) @name) @definition.method
(object_creation_expression type: (identifier) @name) @reference.class
(invocation_expression function: (member_access_expression name: (identifier) @name)) @reference.send

; Added
(struct_declaration name: (identifier) @name) @definition.class
(record_declaration name: (identifier) @name) @definition.class
(method_declaration name: (identifier) @name !body) @definition.signature
(object_creation_expression type: (generic_name (identifier) @name)) @reference.class
(invocation_expression function: [
  (identifier) @name
  (generic_name (identifier) @name)
  (member_access_expression name: (generic_name (identifier) @name))
  (conditional_access_expression (member_binding_expression name: (identifier) @name))
]) @reference.call
`;

const RUST = `
(struct_item name: (type_identifier) @name) @definition.class
(enum_item name: (type_identifier) @name) @definition.class
(union_item name: (type_identifier) @name) @definition.class
(type_item name: (type_identifier) @name) @definition.class
(function_item name: (identifier) @name) @definition.function
(trait_item name: (type_identifier) @name) @definition.interface
(macro_definition name: (identifier) @name) @definition.macro
(call_expression function: (identifier) @name) @reference.call
(call_expression function: (field_expression field: (field_identifier) @name)) @reference.call
(macro_invocation macro: (identifier) @name) @reference.call

; Added
(function_signature_item name: (identifier) @name) @definition.signature
(call_expression function: (scoped_identifier name: (identifier) @name)) @reference.call
(generic_function function: [
  (identifier) @name
  (scoped_identifier name: (identifier) @name)
  (field_expression field: (field_identifier) @name)
]) @reference.call
(struct_expression name: (type_identifier) @name) @reference.class
; A macro's arguments are only tokens.
(token_tree (identifier) @name @reference.call . (token_tree . "("))
`;

const CPP = `
(struct_specifier name: (type_identifier) @name body: (_)) @definition.class
(union_specifier name: (type_identifier) @name body: (_)) @definition.class
(enum_specifier name: (type_identifier) @name body: (_)) @definition.type
(class_specifier name: (type_identifier) @name body: (_)) @definition.class
(type_definition declarator: (type_identifier) @name) @definition.type
(function_declarator declarator: [
  (identifier) @name
  (field_identifier) @name
  (qualified_identifier name: [(identifier) @name (qualified_identifier name: (identifier) @name)])
]) @definition.function

; Added
(preproc_function_def name: (identifier) @name) @definition.macro
(new_expression type: (type_identifier) @name) @reference.class
(call_expression function: [
  (identifier) @name
  (template_function name: (identifier) @name)
  (field_expression field: [(field_identifier) @name (template_method name: (field_identifier) @name)])
  (qualified_identifier name: [
    (identifier) @name
    (template_function name: (identifier) @name)
    (qualified_identifier name: (identifier) @name)
  ])
]) @reference.call
`;

export const TAG_QUERIES: Record<TaggedLanguage, string> = {
  ruby: RUBY,
  php: PHP,
  'c-sharp': C_SHARP,
  rust: RUST,
  cpp: CPP,
};
